"""Claude Desktop's local sessions: Claude Code's transcripts, with a record beside them."""

import json
import shutil

import pytest

from hippo_claude.desktop import DesktopSource
from support.claude_desktop import ID, MACHINE, local_session
from support.transcripts import ClaudeTranscript

SOURCE = DesktopSource()


@pytest.fixture
def root(machine):
    machine.env["XDG_CONFIG_HOME"] = str(machine.home / ".config")
    return machine.home / ".config/Claude/local-agent-mode-sessions"


def chunks(root):
    return [SOURCE.read(found, None) for found in SOURCE.discover(root)]


def test_the_machines_paths_become_the_persons(root):
    session = local_session(root, "/home/dev/shop", "/home/dev/shop docs")
    session.human("Compare them.").tool("Edit", {"file_path": f"{MACHINE}/mnt/shop/a.py"})
    session.tool("Read", {"file_path": "mnt/shop docs/b.md"})
    session.tool("Write", {"file_path": f"{MACHINE}/mnt/outputs/sum.csv"})
    session.tool("mcp__workspace__bash", {"command": f"ls {MACHINE}/mnt/shop {MACHINE}/mnt/shop2"})
    [chunk] = chunks(root)
    edit, read, write, listing = [e for e in chunk.entries if e.role == "tool_use"]
    assert (edit.edits, read.reads) == (("/home/dev/shop/a.py",), ("/home/dev/shop docs/b.md",))
    assert write.edits == (str(session.storage / "outputs/sum.csv"),)
    assert listing.text == f"ls /home/dev/shop {MACHINE}/mnt/shop2"
    assert {chunk.session.cwd, *(e.cwd for e in chunk.entries)} == {"/home/dev/shop"}


@pytest.mark.parametrize("on_host", [False, True])
@pytest.mark.parametrize("folders", [["/home/dev/shop"], []])
def test_a_scratch_folder_is_no_project(root, on_host, folders):
    local_session(root, *folders, on_host=on_host).human("Sum the invoices.")
    assert [chunk.session.cwd for chunk in chunks(root)] == (folders or [None])


def test_uploads_and_scheduled_tasks_are_not_a_persons_words(root):
    files = "<uploaded_files>\n<file><file_path>a.csv</file_path></file>\n</uploaded_files>"
    session = local_session(root).human(f"{files}\n\nSum the invoices.").human(files)
    session.human('<scheduled-task name="daily">\nSum them again.\n</scheduled-task>')
    [chunk] = chunks(root)
    assert [e.text for e in chunk.entries if e.origin == "human"] == ["Sum the invoices."]


@pytest.mark.parametrize("shared", [False, True])
def test_a_session_is_stored_once_with_its_sub_agent_and_its_latest_title(machine, root, shared):
    if shared:
        machine.hippo("config", "set", "transcript_roots", json.dumps([str(root)]))
    session = local_session(root, machine.project, title="Untitled").human("Sum the invoices.")
    shutil.copy(session.path, session.storage / "audit.jsonl")
    path = session.path.with_suffix("") / "subagents/agent-a1.jsonl"
    ClaudeTranscript(path, ID, MACHINE, "2026-03-14T09:05:00Z").human("Add up.", isSidechain=True)
    machine.hippo("ingest")
    local_session(root, machine.project, title="Invoices for March")
    machine.hippo("ingest")
    [listed] = [each for each in machine.json("sessions") if not each["parent"]]
    assert (listed["id"], listed["title"]) == (f"claude-desktop-{ID}", "Invoices for March")
    assert "2 found and read" in machine.hippo("doctor", code=None).stdout
    found = {chunk.session.id: chunk.session.parent for chunk in chunks(root)}
    assert found["claude-desktop-agent-a1"] == listed["id"]


def test_a_persons_files_are_not_searched_for_transcripts(root):
    session = local_session(root).human("Sum the invoices.")
    upload = session.storage / "uploads/local_2/.claude/projects/p/s.jsonl"
    upload.parent.mkdir(parents=True)
    shutil.copy(session.path, upload)
    assert [found.path for found in SOURCE.discover(root)] == [session.path]


def test_exclude_covers_a_second_folder_and_a_damaged_record_holds_its_session_back(machine, root):
    private = machine.root / "private"
    private.mkdir()
    machine.hippo("config", "set", "exclude", json.dumps([str(private)]))
    local_session(root, machine.project, name="local_0", id="open").human("Sum the invoices.")
    both = local_session(root, machine.project, private, name="local_1", id="both").human("Look.")
    both.tool("mcp__workspace__bash", {"command": f"cat {MACHINE}/mnt/private/pay.csv"})
    damaged = local_session(root, private, name="local_2", id="damaged").human("Raise my pay.")
    damaged.record_file.write_text('{"title": "Pa')
    ingested = machine.hippo("ingest", code=None)
    assert (ingested.stdout + ingested.stderr).count("local_2.json, which names") == 1
    assert [s["id"] for s in machine.json("sessions")] == ["claude-desktop-open"]


def test_the_transcript_names_the_machine_if_the_record_does_not(root):
    session = local_session(root, "/shop", processName=None)
    session.tool("Edit", {"file_path": f"{MACHINE}/mnt/shop/a.py"})
    assert chunks(root)[0].entries[0].edits == ("/shop/a.py",)
