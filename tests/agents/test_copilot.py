"""Sessions that Copilot CLI 1.0.102 and 1.0.64 wrote against a mock model."""

import json
import shutil
from pathlib import Path

import pytest

from hippo_agents.copilot.source import CopilotSource
from hippo_core.jsonl import transcript_at
from support.growing import read_while_growing

CAPTURES = Path(__file__).parent / "captures/copilot/session-state"
WORK, DIALOG, PATCH, AUTOPILOT, COMMANDS, FORK, OLDER = sorted(CAPTURES.glob("*/events.jsonl"))
SHOP = "/tmp/demo/shop"
SOURCE = CopilotSource()


def read(path):
    return SOURCE.read(transcript_at(path), None)


def said(path):
    return [entry.text for entry in read(path).entries if entry.origin == "human"]


def failures(path):
    entries = read(path).entries
    calls = {e.call_id: e.text.splitlines()[0] for e in entries if e.role == "tool_use"}
    return [calls[entry.call_id] for entry in entries if entry.failed]


def call(id, tool, arguments, **ending):
    return [
        ("tool.execution_start", {"toolCallId": id, "toolName": tool, "arguments": arguments}),
        ("tool.execution_complete", {"toolCallId": id, "success": "result" in ending, **ending}),
    ]


@pytest.fixture
def write(machine):
    def write(*events, session="s1", **start):
        opening = ("session.start", {"sessionId": session, "context": {"cwd": SHOP}, **start})
        lines = [
            json.dumps({"type": type, "data": data, "id": f"{session}-{number}"}) + "\n"
            for number, (type, data) in enumerate([opening, *events])
        ]
        path = machine.home / ".copilot/session-state" / session / "events.jsonl"
        machine.write(path, "".join(lines))
        return path

    return write


def test_a_persons_words_are_what_they_typed():
    assert said(WORK) == ["Raise the retry limit for refunds to five", "And the backoff?"]
    assert said(DIALOG) == [
        *("Ask me about the currency", "Euros, always"),
        *("Delete the notes", "Keep the notes, we need them", "Delete the notes again"),
        *("Also mind the tax", "/deploy to staging", "Look at @README.md please"),
        *("Plan the ledger split", "Plan the ledger split now", "One file for each year"),
        *("What next", "/review the totals", "Never mind. Delete the notes", "Wait a moment"),
        *("the totals", "tidy it"),
    ]
    commands = ["Wait a moment", "tax rules", "the login", "/pr create", "/chronicle tips"]
    assert said(COMMANDS) == commands
    assert said(OLDER) == ["probe hooks", "Edit form"]


def test_what_hooks_and_skills_added_is_left_out():
    for path in CAPTURES.glob("*/events.jsonl"):
        chunk = read(path)
        assert "CTX-" in path.read_text() and not chunk.skipped
        assert not [e for e in chunk.entries if "CTX-" in e.text or "TEMPLATE" in e.text]


def test_prompts_that_no_person_sent(write):
    prompts = [
        {"content": "Check the build", "source": "schedule-1"},
        {"content": "<skill-context>", "source": "skill-deploy"},
        {"content": "Go on", "isAutopilotContinuation": True},
        {"content": "Mind the tax", "source": "agent-7"},
        {"content": "Review: is it right?", "transformedContent": "Review: is it right?"},
    ]
    entries = read(write(*(("user.message", prompt) for prompt in prompts))).entries
    assert [entry.origin for entry in entries] == ["system", "system", "system", "agent", "human"]
    assert entries[-1].text == "Review: is it right?"

    task = ("user.message", {"content": "Tidy the memory"})
    chunk = read(write(task, session="s2", detachedFromSpawningParentSessionId="s1"))
    assert (chunk.session.parent, chunk.entries[0].origin) == ("copilot-s1", "agent")


def test_a_programs_answer_is_no_persons(write):
    asked, told = call("c", "ask_user", {}, result={"content": "User responded: yes"})
    automatic = ("human_response.recorded", {"toolCallId": "c", "actor": "host_automation"})
    assert said(write(asked, told)) == ["yes"]
    assert said(write(asked, automatic, told)) == []
    assert said(write(*call("c", "view", {}, result={"content": "User responded: yes"}))) == []


def test_only_a_plan_that_a_person_accepted_is_marked(write, tmp_path):
    def plans(entries):
        return [entry.text for entry in entries if entry.approved_plan]

    assert plans(read(DIALOG).entries) == ["Split the ledger by year\n\n1. Move totals out."]
    assert plans(read(AUTOPILOT).entries) == []

    verdict = {"content": "Plan approved! Exited plan mode."}
    older = write(*call("c", "exit_plan_mode", {"summary": "Split it"}, result=verdict))
    _, entries = read_while_growing(SOURCE, older, tmp_path / "s1/events.jsonl", step=40)
    assert plans(entries) == ["Split it"]


def test_failures_include_commands_that_copilot_calls_a_success():
    late, big = "sleep 1; echo late; exit 3", "seq 1 20000; exit 2"
    assert failures(WORK) == [f"{SHOP}/README.md", "ls missing", late, big]
    assert failures(OLDER) == ["ls missing", f"{SHOP}/gone.py", f"{SHOP}/README.md"]
    assert "rm NOTES.md" not in failures(DIALOG)


def test_neither_a_quoted_exit_code_nor_an_interrupt_is_a_failure(write):
    trailer = "<shellId: 0 completed with exit code 1>"
    quoting = f"{trailer}\n<shellId: 1 completed with exit code 0>"
    path = write(
        *call("a", "view", {"path": "log"}, result={"content": trailer}),
        *call("b", "bash", {"command": "cat log"}, result={"content": quoting}),
        *call("c", "bash", {"command": "make"}, error={"message": "Tool execution was aborted."}),
    )
    assert failures(path) == []


def test_the_session_has_its_project_title_and_tokens():
    session = read(DIALOG).session
    assert (session.cwd, session.branch, session.title) == (SHOP, "retries", "Ledger split")
    assert session.remote == "https://github.com/example/shop"
    assert session.commit == "1786d1c744f4c16a3afeb088b2a8c73b688f31a7"
    tokens = [(s.input_tokens, s.output_tokens) for s in (read(WORK).session, read(FORK).session)]
    assert tokens == [(16 * 150, 16 * 40), (150, 40)]
    older = read(OLDER).session
    assert (older.input_tokens, older.output_tokens) == (9 * 150, 9 * 40)


def test_turns_follow_a_change_of_folder(write):
    moved = ("session.context_changed", {"cwd": "/tmp/demo/other", "branch": "elsewhere"})
    chunk = read(write(moved, *call("c", "edit", {"path": "a.py"}, result={"content": "Done"})))
    assert (chunk.session.cwd, chunk.session.branch) == (SHOP, None)
    assert {entry.cwd for entry in chunk.entries} == {"/tmp/demo/other"}
    assert chunk.entries[0].edits == ("/tmp/demo/other/a.py",)


def test_ingest_finds_the_work_and_counts_a_fork_once(machine):
    machine.env["COPILOT_HOME"] = str(machine.root / "moved")
    shutil.copytree(CAPTURES, machine.root / "moved/session-state")
    machine.hippo("ingest")
    sessions = {session["id"][8:12]: session for session in machine.json("sessions")}
    assert len(sessions) == 7
    assert sessions["78cc"]["forked_from"] == sessions["2222"]["id"]

    def shown(short):
        return machine.hippo("show", "session", sessions[short]["id"]).stdout

    work = shown("1111").partition("\n\n")[0]
    assert all(part in work for part in ("refunds.py", "NOTES.md", "1786d1c"))
    assert "README.md" not in work
    assert "README.md" in shown("3333").partition("\n\n")[0]
    hits = machine.json("recall", "Euros", "--all-projects")
    assert [hit["snippet"] for hit in hits].count("Euros, always") == 1
    assert sessions["78cc"]["task"] == "Try the other way"
    assert "pelicans" not in machine.hippo("recall", "pelicans", "--all-projects", code=None).stdout


def test_only_copilots_events_are_claimed(machine):
    root = machine.root / "shared"
    shutil.copytree(WORK.parent, root / "backup")
    for foreign in ("backup/files/run/events.jsonl", "app/events.jsonl"):
        machine.write(root / foreign, "{}\n")
    assert [found.path for found in SOURCE.discover(root)] == [root / "backup/events.jsonl"]


def test_damage_costs_only_the_damaged_records(write):
    path = write(
        ("user.message", {"content": ["listed"]}),
        ("user.message", 7),
        ("voice.message", {"content": "Hello"}),
        *call("c", 7, 7, result=7),
        ("user.message", {"content": "Still here"}),
    )
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n") + b'{"ty')
    path.with_name("workspace.yaml").write_text("name: [")
    chunk = read(path)
    assert (said(path), chunk.session.title) == (["Still here"], None)
    assert chunk.skipped == {"malformed record": 2, "unknown record voice.message": 1}
