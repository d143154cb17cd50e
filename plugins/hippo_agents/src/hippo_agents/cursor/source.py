"""Finds Cursor's chats. Hooks load this module, so parsing is imported on use.

The editor keeps all its chats in one database and the CLI each in its own. Both also write a
transcript without results, which counts only for a chat that hippo finds in neither.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from hippo_agent_kit.discovery import Listing, find_transcripts
from hippo_agent_kit.folders import agent_folder, application_folder
from hippo_agents.cursor.harness import ID_PREFIX
from hippo_core.jsonl import transcript_at
from hippo_core.sources import AgentHooks, Chunk, Cursor, Transcript

_EDITOR, _CLI, _TRANSCRIPTS = "state.vscdb", "store.db", "agent-transcripts"
_FULLNESS = {_EDITOR: 3, _CLI: 2, _TRANSCRIPTS: 1}
_MD5 = re.compile(r"[0-9a-f]{32}")
_NO_CHATS = (
    *(".git", "node_modules", "extensions", "worktrees", "workspaceStorage"),
    *("agent-tools", "canvases", "mcps", "terminals"),
)


class CursorSource:
    def default_roots(self) -> list[Path]:
        editor = application_folder() / "Cursor/User/globalStorage"
        return [editor, *_chat_folders(), agent_folder("CURSOR_DATA_DIR", "~/.cursor") / "projects"]

    def discover(self, root: Path) -> Iterator[Transcript]:
        for found in find_transcripts(root, _is_wanted, _narrow, _NO_CHATS):
            if found.path.name == _EDITOR:
                from hippo_agents.cursor.editor_chats import chats_in

                yield from (_one_of(chat, chat.part, _EDITOR) for chat in chats_in(found.path))
            elif found.path.name == _CLI:
                yield _one_of(_with_log(found), found.path.parent.name, _CLI)
            else:
                yield _one_of(found, found.path.stem, _TRANSCRIPTS)

    def read(self, transcript: Transcript, cursor: Cursor | None) -> Chunk:
        if transcript.path.name == _EDITOR:
            from hippo_agents.cursor.editor import read_editor_chat

            return read_editor_chat(transcript.path, transcript.part, cursor)
        if transcript.path.name == _CLI:
            from hippo_agents.cursor.cli import read_cli_chat

            return read_cli_chat(transcript.path, cursor)
        from hippo_agents.cursor.transcripts import TranscriptReader

        return TranscriptReader(transcript).read(cursor)

    def resume_command(self, session: str) -> list[str]:
        """Empty for the editor's chats, which no command opens."""
        id = session.removeprefix(ID_PREFIX)
        projects = (project for chats in _chat_folders() for project in chats.glob("*"))
        is_stored = any((project / id / _CLI).is_file() for project in projects)
        return ["cursor-agent", "--resume", id] if is_stored else []

    def agent_hooks(self) -> AgentHooks:
        from hippo_agents.cursor.hooks import CursorHooks

        return CursorHooks(Path.home() / ".cursor/hooks.json")


def _chat_folders() -> list[Path]:
    """The CLI uses XDG's folder only where its variable is set, and hippo may run without it."""
    usual = agent_folder("CURSOR_CONFIG_DIR", "~/.cursor")
    return [usual / "chats", agent_folder("XDG_CONFIG_HOME", "~/.config") / "cursor/chats"]


def _one_of(found: Transcript, chat: str, store: str) -> Transcript:
    return evolve(found, session=ID_PREFIX + chat, fullness=_FULLNESS[store]) if chat else found


def _with_log(store: Transcript) -> Transcript:
    """A running CLI writes to the log alone."""
    with suppress(FileNotFoundError):
        log = transcript_at(Path(f"{store.path}-wal"))
        return evolve(store, stamp=f"{store.stamp} {log.stamp}", size=store.size + log.size)
    return store


def _narrow(entries: Listing) -> Listing:
    """Keeps out of extensions' data, and Claude Code's project folders."""
    own = [entry for entry in entries if entry.name in _FULLNESS and _is_own(entry)]
    return own or [entry for entry in entries if entry.name[0] != "-"]


def _is_own(entry: os.DirEntry[str]) -> bool:
    return entry.name != _CLI or bool(_MD5.fullmatch(Path(entry).parent.parent.name))


def _is_wanted(entry: os.DirEntry[str]) -> bool:
    if entry.name.endswith(".jsonl") and not entry.name.startswith("._"):
        return _TRANSCRIPTS in entry.path.split(os.sep)[-4:]
    return entry.name in (_EDITOR, _CLI) and _is_own(entry)
