"""Pi's sessions and extension. The captures are of version 0.73.1, run against the mock model."""

import json
import shutil

import pytest

from hippo_agents.pi.source import PiSource
from hippo_core.jsonl import transcript_at
from support.contracts import CAPTURES, LATER, append
from support.databases import doctor_on_transcripts, said, stored_turns

SOURCE = PiSource()


@pytest.fixture
def logs(machine):
    """Tools and commands, its fork, an interactive session, and its clone."""
    shutil.copytree(CAPTURES / "pi", machine.home / ".pi/agent")
    return sorted(machine.home.glob(".pi/agent/sessions/*/*.jsonl"))


def read(log):
    return SOURCE.read(transcript_at(log), None)


def typed(log):
    return [text for origin, text in said(read(log)) if origin == "human"]


def id_of(log):
    return "pi-" + log.stem.partition("_")[2]


def test_calls_with_their_files_and_failures(logs):
    entries = read(logs[0]).entries
    calls = {entry.call_id: entry for entry in entries if entry.role == "tool_use"}
    failed = [calls[entry.call_id].text for entry in entries if entry.failed]
    assert failed == ["echo no rule for check; exit 2", "gone.py"]
    edited = [path for call in calls.values() for path in call.edits]
    assert edited == ["/tmp/demo/shop/pay.py", "/tmp/demo/shop/NOTES.txt"]


@pytest.mark.parametrize("gap", ["$@", "$ARGUMENTS", "${@:1}"])
def test_files_skills_and_templates_are_no_persons_words(machine, logs, gap):
    template = f"---\ndescription: Audit\n---\nTEMPLATE Audit this module with care: {gap}\n"
    machine.write(machine.home / ".pi/agent/prompts/audit.md", template)
    assert typed(logs[0]) == [
        "Lower the timeout in pay.py",
        "Explain this file",
        "only the tests",
        "the refund path",
    ]


def test_steering_an_interrupt_a_branch_and_a_compaction(logs):
    assert typed(logs[2]) == [
        "Watch the deploy",
        "Also keep the logs",
        "Watch the deploy again",
        "Use the canary instead",
        "Carry on with invoices",
    ]
    chunk = read(logs[2])
    assert ("system", "Command aborted") in said(chunk)
    assert not any(entry.failed or "private" in entry.text for entry in chunk.entries)
    assert (chunk.session.title, chunk.skipped) == ("Deploy work", {})


def test_under_a_shared_root_each_copy_counts_once(machine, logs):
    openclaws = machine.home / ".openclaw/agents/main/sessions/2026-03-14T09-00-00-000Z_o.jsonl"
    message = {"type": "message", "id": "e", "message": {"role": "user", "content": "Hello"}}
    machine.write(openclaws, f'{{"type":"session","id":"o"}}\n{json.dumps(message)}\n')
    assert [each.path for each in SOURCE.discover(machine.home)] == logs
    machine.hippo("config", "set", "transcript_roots", json.dumps([str(machine.home)]))
    machine.hippo("ingest")
    assert doctor_on_transcripts(machine) == "ok 5 found and read"
    assert {row["id"] for row in machine.json("sessions")} == {*map(id_of, logs), "openclaw-o"}
    for fork, own in ((logs[1], "Try a queue instead"), (logs[3], "Now the receipts")):
        turns = stored_turns(machine, id_of(fork))
        assert [turn.text for turn in turns if not turn.copied] == [own, "ok"]
    session = read(logs[1]).session
    assert (session.forked_from, session.input_tokens) == (id_of(logs[0]), 150)
    assert "ef97d1f" in machine.hippo("show", "session", id_of(logs[0])).stdout.split("Looking.")[0]


def test_a_file_that_gains_ids_keeps_its_keys(logs):
    keys = [entry.key for entry in read(logs[0]).entries]
    header, *events = map(json.loads, logs[0].read_text().splitlines())
    logs[0].write_text("")
    for event in (header | {"version": None}, *(each | {"id": None} for each in events)):
        append(logs[0], event)
    assert [entry.key for entry in read(logs[0]).entries] == keys


def test_a_newer_format_is_named_and_stops_nothing_else(machine, logs):
    logs[3].write_text(json.dumps({"type": "session", "version": 9, "timestamp": LATER}) + "\n")
    run = machine.hippo("ingest", code=None)
    assert (run.stdout + run.stderr).count("newer format 9") == 1
    assert len(machine.json("sessions")) == 3


@pytest.mark.parametrize("variable", ["PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR"])
def test_the_folder_can_be_moved(machine, variable):
    shutil.copytree(CAPTURES / "pi", machine.root / "moved")
    machine.hippo("ingest", env={variable: str(machine.root / "moved")})
    assert len(machine.json("sessions")) == 4


def test_an_interrupt_is_no_failure_for_the_hook():
    def failure(error):
        payload = {"tool_name": "bash", "tool_input": {"command": "make"}, "error": error}
        return SOURCE.agent_hooks().failure_in(payload)

    assert failure("half\n\nCommand aborted") is None
    assert failure("no rule\n\n\nCommand exited with code 2").error == "Exit code 2\nno rule"


def test_the_extension_comes_with_pi_is_kept_current_and_goes_without_a_trace(shop):
    folder = shop.home / ".pi/agent"
    shop.hippo("hooks", "install")
    assert not folder.exists()
    folder.mkdir(parents=True)
    shop.hippo("hooks", "install")
    assert "outdated" not in shop.hippo("doctor", code=None).stdout
    extension = folder / "extensions/hippo.js"
    extension.write_text(extension.read_text() + "// Another release's.\n")
    assert "pi's are outdated" in " ".join(shop.hippo("doctor", code=None).stdout.split())
    shop.hippo("hooks", "uninstall")
    assert not any(folder.iterdir())


def test_a_persons_own_extension_of_that_name_is_left_alone(shop):
    extension, own = shop.home / ".pi/agent/extensions/hippo.js", "export default () => {};\n"
    shop.write(extension, own)
    assert "is not hippo's" in shop.hippo("hooks", "install", "--agent", "pi", code=1).stderr
    shop.hippo("hooks", "uninstall")
    assert extension.read_text() == own
