"""With every agent's history in one folder, each file is read by its own source alone."""

import json
import shutil

import pytest

from hippo_core.app import Hippo
from support.claude_desktop import local_session
from support.cline_tasks import CLINE, ROO, Task
from support.contracts import CAPTURES
from support.cursor_chats import CliChat, EditorChat, TranscriptFile, editor_store
from support.databases import Store
from support.vscode import Chat

CAPTURED = {
    "cline": "sessions",
    "codex": "sessions",
    "copilot": "session-state",
    "gemini": "tmp",
    "pi": "sessions",
    "qwen": "projects",
}


@pytest.fixture
def root(machine):
    root = machine.root / "all the café's agents"
    for agent, folder in CAPTURED.items():
        shutil.copytree(CAPTURES / agent / folder, root / agent / folder)
    session = machine.transcript("s1").human("Go")
    shutil.move(session.path.parent, root / "claude-code" / session.path.parent.name)
    local_session(root / "claude-desktop", "/shop").human("Sum it")
    Task(root / "cline" / CLINE / "tasks", "1", "Go")
    Task(root / "roo" / ROO / "tasks", "2", "Go on", roo=True)
    EditorChat(editor_store(root / "cursor"), "c1", "/shop").human("Go")
    CliChat(root / "cursor", "c2", "/shop").human("Go")
    TranscriptFile(root / "cursor", "c2", "/shop").human("Go")
    TranscriptFile(root / "cursor", "c3", "/shop").human("Go")
    Chat(root / "vscode/User", folder="file:///shop").ask("Go").end("Gone.")
    Store(root / "opencode/opencode.db", "opencode.sql")
    Store(root / "openclaw/main/agent/openclaw-agent.sqlite", "openclaw.sql")
    return root


def test_each_source_takes_its_own(machine, root):
    agents = {folder.name for folder in root.iterdir()}
    assert agents == set(Hippo().providers.names("sources"))
    for agent in agents - {"claude-code"}:
        found = Hippo().source(agent).discover(root)
        assert {each.path.relative_to(root).parts[0] for each in found} == {agent}
    machine.hippo("config", "set", "transcript_roots", json.dumps([str(root)]))
    assert not machine.hippo("ingest").stderr
    sessions = Hippo().index.sessions()
    assert {session.agent for session in sessions} == agents
    assert [session.id for session in sessions if session.agent == "claude-code"] == ["s1"]
