"""A Cursor chat counts once, however its stores come, go, fork and break."""

import json
import shutil

import pytest

from support.cursor_chats import CliChat, EditorChat, TranscriptFile, editor_store
from support.databases import doctor_on_transcripts, stored_turns

TASK = "Round the ledger's amounts"
FULL, ABRIDGED = [TASK, "make", "built", "Rounded."], [TASK, "make", "Rounded."]


def in_editor(machine):
    chat = EditorChat(editor_store(machine.home), "c1", machine.project).human(TASK)
    return chat.tool("run_terminal_command_v2", {"command": "make"}, {"output": "built"})


def in_cli(machine):
    chat = CliChat(machine.home, "c1", machine.project).human(TASK)
    return chat.tool("Shell", {"command": "make"}, "built")


@pytest.fixture(params=[in_editor, in_cli])
def write_full(request, machine):
    return lambda: request.param(machine).agent("Rounded.")


def write_transcript(machine, id="c1", cwd=None):
    chat = TranscriptFile(machine.home, id, cwd or machine.project).human(TASK)
    return chat.tool("Shell", {"command": "make"}).agent("Rounded.")


def counted(machine, *options, id="c1"):
    machine.hippo("ingest", *options)
    return [turn.text for turn in stored_turns(machine, f"cursor-{id}") if turn.is_original]


def test_the_transcript_never_counts_after_the_database(machine, write_full):
    full, transcript = write_full(), write_transcript(machine)
    assert counted(machine) == FULL
    assert "found and read" in doctor_on_transcripts(machine)
    shutil.rmtree(full.store.path.parent)
    transcript.agent("Anything else?")
    assert counted(machine) == counted(machine, "--full") == FULL
    assert len(stored_turns(machine, "cursor-c1")) == len(FULL)
    assert [session["agent"] for session in machine.json("sessions")] == ["cursor"]


@pytest.mark.parametrize("vanishes", [False, True])
def test_the_database_replaces_the_transcript(machine, write_full, vanishes):
    transcript = write_transcript(machine)
    assert counted(machine) == ABRIDGED
    if vanishes:
        transcript.path.unlink()
    full = write_full()
    assert counted(machine) == counted(machine, "--full") == FULL
    full.human("And the invoices?")
    assert counted(machine) == [*FULL, "And the invoices?"]
    assert len(machine.json("recall", "ledger")) == 1
    assert TASK in machine.hippo("sessions").stdout


def test_a_damaged_database_is_named_once_and_the_transcript_stands_in(machine, write_full):
    path = write_full().store.path
    whole = path.read_bytes()
    write_transcript(machine)
    path.write_bytes(b"Not a database at all, though long enough to have a header." * 9)
    assert machine.hippo("ingest", code=None).stderr.count(path.name) == 1
    machine.hippo("ingest", code=None)
    assert [turn.text for turn in stored_turns(machine, "cursor-c1")] == ABRIDGED
    path.write_bytes(whole)
    assert counted(machine) == FULL


def test_an_excluded_chat_does_not_come_back_as_its_transcript(machine, write_full):
    write_full()
    write_transcript(machine, cwd="empty-window")
    machine.hippo("config", "set", "exclude", json.dumps([str(machine.project)]))
    machine.hippo("ingest")
    machine.hippo("ingest")
    machine.hippo("config", "set", "exclude", "[]")
    assert counted(machine) == FULL
    assert len(stored_turns(machine, "cursor-c1")) == len(FULL)


def test_forks_are_copies_and_other_chats_are_not(machine):
    store = editor_store(machine.home)
    EditorChat(store, "z", "/shop").human(TASK).agent("Rounded.")
    EditorChat(store, "fork", "/shop").human(TASK).agent("Rounded.").human("Go on")
    for id in ("c1", "c2"):
        CliChat(machine.home, id, "/shop").human(TASK).agent("Rounded.")
    assert counted(machine, id="fork") == ["Go on"]
    assert counted(machine, id="c1") == counted(machine, id="c2") == [TASK, "Rounded."]
    write_transcript(machine, "t1").human("Go on", 7)
    write_transcript(machine, "t2").human("Stop", 8)
    TranscriptFile(machine.home, "t3", machine.project).human("Hello").human("Go on", 7)
    assert counted(machine, id="t2") == ["Stop"]
    assert counted(machine, id="t3") == ["Hello", "Go on"]


def test_rewritten_stores_double_nothing(machine):
    transcript, chat = write_transcript(machine, "t1"), in_editor(machine).human("Use floats")
    machine.hippo("ingest")
    chat.headers.pop()
    chat.human("Use cents")
    transcript.human("Go on", 1)
    assert counted(machine) == [*FULL[:3], "Use floats", "Use cents"]
    assert counted(machine, id="t1") == [*ABRIDGED, "Go on"]


def test_unknown_stores_and_records_are_named(machine):
    chat = in_editor(machine).bubble(2, text=["A list"]).bubble(7).agent("Rounded.")
    chat.store.put("cursorDiskKV", "composerData:torn", '{"name": "Led')
    cli = CliChat(machine.home, "c2", machine.project).store
    cli.run("UPDATE blobs SET data = x'00ff'")
    cli.path.with_name("meta.json").write_text('{"hasConversation": true}')
    assert counted(machine) == FULL
    report = doctor_on_transcripts(machine)
    assert "malformed record" in report and "not JSON" in report
    assert report.count("its format is unknown") == 1


def test_a_shared_folder(machine):
    in_cli(machine).agent("Rounded.")
    write_transcript(machine)
    other = editor_store(machine.home / "other")
    other.run("DROP TABLE cursorDiskKV")
    other.path.parents[2].rename(machine.home / "Code")
    machine.transcript("s1").human("From Claude Code")
    machine.hippo("config", "set", "transcript_roots", json.dumps([str(machine.home)]))
    assert not machine.hippo("ingest").stderr
    assert sorted(session["agent"] for session in machine.json("sessions")) == [
        "claude-code",
        "cursor",
    ]
