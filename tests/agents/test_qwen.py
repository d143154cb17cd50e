"""Qwen Code's chats and hooks. The captures are of version 0.24.4, run against the mock model."""

import json
import shutil

import pytest

from hippo_agents.qwen.source import QwenSource
from hippo_core.jsonl import transcript_at
from support.contracts import CAPTURES, append
from support.databases import doctor_on_transcripts, said, stored_turns
from support.moments import PLUGIN, moments_in

SOURCE = QwenSource()
TOOLS = "11111111-1111-4111-8111-111111111111"
INTERACTIVE = "22222222-2222-4222-8222-222222222222"
HEADLESS = "33333333-3333-4333-8333-333333333333"
FORK = "374327fd-111c-4e7e-b413-685fdf20037d"
AGENT = "general-purpose-call_f066f33bb2d44f0ba2a5f985"


@pytest.fixture
def chats(machine):
    shutil.copytree(CAPTURES / "qwen", machine.home / ".qwen")
    return machine.home / ".qwen/projects/-tmp-demo-shop/chats"


def read(chats, id):
    return SOURCE.read(transcript_at(chats / f"{id}.jsonl"), None)


def typed(chunk):
    return [text for origin, text in said(chunk) if origin == "human"]


def prompt(uuid, *texts, **fields):
    parts = [{"text": text} for text in texts]
    return {"uuid": uuid, "type": "user", "message": {"parts": parts}, **fields}


def test_a_command_runs_in_the_folder_that_it_names(chats):
    calls = [{"command": "make", "directory": "/shop/api"}, {"command": "make"}]
    parts = [{"functionCall": {"name": "run_shell_command", "args": args}} for args in calls]
    record = {"uuid": "1", "type": "assistant", "cwd": "/shop", "message": {"parts": parts}}
    (chats / f"{TOOLS}.jsonl").write_text(json.dumps(record) + "\n")
    assert [entry.cwd for entry in read(chats, TOOLS).entries] == ["/shop/api", "/shop"]


def test_calls_with_their_files_and_failures(chats):
    chunk = read(chats, TOOLS)
    calls = {entry.call_id: entry for entry in chunk.entries if entry.role == "tool_use"}
    assert [(calls[e.call_id].text, e.text) for e in chunk.entries if e.failed] == [
        ("echo no rule for check; exit 2", "Exit code 2\nno rule for check"),
        ("/tmp/demo/shop/gone.py", "File not found: /tmp/demo/shop/gone.py"),
        ("grep zebra pay.py", "Exit code 1"),
    ]
    edited = [path for call in calls.values() for path in call.edits]
    assert edited == ["/tmp/demo/shop/pay.py", "/tmp/demo/shop/NOTES.txt"]
    session = chunk.session
    assert (session.cwd, session.branch, session.input_tokens) == ("/tmp/demo/shop", "main", 1200)


def test_only_what_was_typed_is_a_persons(chats):
    chunk = read(chats, INTERACTIVE)
    assert typed(chunk) == [
        "Explain @pay.py briefly",
        "/audit the refund path",
        "/tidy only the tests",
        "Ask me about money",
        "Yen",
        "Remove the notes",
        "Wait for the build",
        "Also keep the logs",
        "Wait for the build again",
        "Plan the refunds",
        "Carry on with invoices",
    ]
    [plan] = [entry.text for entry in chunk.entries if entry.approved_plan]
    assert plan.startswith("Split the refund ledger")
    assert chunk.session.title == "Refund work"


@pytest.mark.parametrize(("id", "stopped"), [(INTERACTIVE, 2), (HEADLESS, 1)])
def test_a_refusal_or_an_interrupt_is_no_failure(chats, id, stopped):
    results = [entry for entry in read(chats, id).entries if entry.role == "tool_result"]
    assert not any(entry.failed for entry in results)
    assert [entry.origin for entry in results].count("system") == stopped


def test_a_headless_command_is_known_by_its_template(machine, chats):
    template = "---\ndescription: Audit\n---\nTEMPLATE Audit this module with care: {{args}}\n"
    machine.write(machine.home / ".qwen/commands/audit.md", template)
    assert typed(read(chats, HEADLESS)) == ["the refund path", "only the tests", "Remove the notes"]


def test_notices_reminders_and_a_parents_task_are_no_persons(chats):
    for record in (
        prompt("a", "A task ended", subtype="notification", provenance="system"),
        prompt("b", "Check the queue", subtype="cron"),
        prompt("c", "<system-reminder>The open file</system-reminder>\n\nFix it"),
        prompt("d", "\n[User message received during tool execution]: Gently"),
        {"type": "system", "subtype": "parent_session", "systemPayload": {"parentSessionId": "p"}},
        prompt("e", "Do your part"),
    ):
        append(chats / "other.jsonl", record)
    chunk = read(chats, "other")
    assert [origin for origin, _ in said(chunk)] == ["system", "system", "human", "human", "agent"]
    assert (typed(chunk), chunk.session.parent) == (["Fix it", "Gently"], "qwen-p")


def test_under_a_shared_root_copies_count_once_and_hippos_text_never(machine, chats):
    other = machine.transcript("other").human("Claude's own")
    (machine.home / "chats").mkdir()
    other.path.rename(machine.home / f"chats/{'4' * 32}.jsonl")
    (chats / "archive").mkdir()
    shutil.copy(chats / f"{TOOLS}.jsonl", chats / "archive")
    machine.hippo("config", "set", "transcript_roots", json.dumps([str(machine.home)]))
    machine.hippo("ingest")
    assert doctor_on_transcripts(machine) == "ok 7 found and read"
    child = f"qwen-{AGENT}-{FORK[-8:]}"
    ids = [*(f"qwen-{id}" for id in (TOOLS, INTERACTIVE, HEADLESS, FORK)), child]
    turns = [turn for id in ids for turn in stored_turns(machine, id)]
    human = [turn.text for turn in turns if turn.origin == "human" and not turn.copied]
    assert human.count("Raise the retries in pay.py") == 1
    assert "List the payment files" not in human
    assert not any("HOOKCTX" in turn.text for turn in turns)
    assert not any("Recalled" in turn.text for turn in turns if turn.origin != "system")
    assert "2206ef2" in machine.hippo("show", "session", ids[0]).stdout.partition("Looking.")[0]
    assert [row["agent"] for row in machine.json("sessions")].count("claude-code") == 1


def test_a_fork_and_its_sub_agent(chats):
    *_, fork, child = (SOURCE.read(each, None).session for each in SOURCE.discover(chats.parent))
    assert (fork.forked_from, fork.input_tokens) == (f"qwen-{TOOLS}", 240)
    assert (child.parent, child.title) == (fork.id, "Survey")
    payload = {"session_id": FORK, "agent_id": AGENT, "tool_name": "edit", "error": "No match"}
    call = SOURCE.agent_hooks().parse("tool-failure", payload)
    assert (call.session, call.parent) == (child.id, fork.id)


def test_a_damaged_chat_is_read_around_the_damage(chats):
    lines = [prompt("a", "One"), prompt("b", 7), {"type": "novel"}, prompt("c", "Two")]
    text = "\ufeff" + "\r\n\r\n".join(map(json.dumps, lines)) + '\r\n{"uuid":"d","ty'
    (chats / "other.jsonl").write_bytes(text.encode())
    chunk = read(chats, "other")
    assert typed(chunk) == ["One", "Two"]
    assert chunk.skipped == {"malformed record": 1, "unknown bookkeeping novel": 1}


@pytest.mark.parametrize("variable", ["QWEN_HOME", "QWEN_RUNTIME_DIR"])
def test_the_folder_can_be_moved(machine, variable):
    shutil.copytree(CAPTURES / "qwen", machine.root / "moved")
    machine.hippo("ingest", env={variable: str(machine.root / "moved")})
    assert f"qwen-{TOOLS}" in [row["id"] for row in machine.json("sessions")]


def test_the_prompts_hook_answers_only_what_a_person_submitted(shop, install):
    install("moments", PLUGIN)

    def hook(event, **fields):
        payload = json.dumps({"session_id": "s", "cwd": str(shop.project), **fields})
        printed = shop.hippo("hook", event, "--agent", "qwen", stdin=payload).stdout
        return moments_in(json.loads(printed or "null"))

    assert not hook("prompt", prompt="")
    assert not hook("prompt", prompt="Another hook wants the payment retries checked")
    first = hook("prompt", prompt="TEMPLATE refunds", submitted_prompt="/audit refunds")
    assert first == [{"hook": "context", "event": "prompt", "prompt": "/audit refunds"}]
    assert not hook("tool-failure", tool_name="edit", error="Cancelled", is_interrupt=True)


def test_hooks_come_and_go_and_doctor_knows_the_switch(shop):
    settings, before = (
        shop.home / ".qwen/settings.json",
        '{\n  // Off.\n  "disableAllHooks": true\n}\n',
    )
    shop.write(settings, before)
    shop.hippo("hooks", "install")
    assert settings.read_text().count('"timeout": 10000') == 5
    assert "disableAllHooks" in shop.hippo("doctor", code=None).stdout
    shop.hippo("hooks", "uninstall")
    assert settings.read_text() == before
