"""Sessions that Cline's CLI 3.0.65 wrote against a mock model, and variations of them."""

import json
import shutil

import pytest

from hippo_agents.cline.source import ClineSource
from hippo_core.jsonl import transcript_at
from support.cline_tasks import CLINE, Task
from support.contracts import CAPTURES, LATER_MS

SESSIONS = CAPTURES / "cline/sessions"
ONE_SHOT, PLANNED = "1798753597082_0nnys", "1798753723135_ku6mz"
COMPACTED, FORK = "1798753828375_hb8ip", "1798753890204_5iu9m"


def read(id, sessions=SESSIONS, file=None):
    return ClineSource().read(transcript_at(sessions / id / f"{file or id}.messages.json"), None)


def said(chunk):
    return [entry.text for entry in chunk.entries if entry.origin == "human"]


def prompt(words):
    return {"role": "user", "content": f'<user_input mode="act">{words}</user_input>'}


def call(tool, arguments, result, **more):
    use = {"type": "tool_use", "id": "c", "name": tool, "input": arguments}
    outcome = {"type": "tool_result", "tool_use_id": "c", "content": result, **more}
    return {"role": "assistant", "content": [use]}, {"role": "user", "content": [outcome]}


@pytest.fixture
def session(machine):
    """Writes a session in the project, and reads it."""

    def session(*messages, id="s", origin=None, **metadata):
        folder = machine.home / ".cline/data/sessions" / id
        manifest = {"cwd": str(machine.project), "interactive": True, "metadata": metadata}
        machine.write(folder / f"{id}.json", json.dumps(manifest))
        listed = [{"id": f"{id}{at}", "ts": LATER_MS + at, **m} for at, m in enumerate(messages)]
        document = json.dumps({"origin": origin, "messages": listed}, indent=1)
        machine.write(folder / f"{id}.messages.json", "\ufeff" + document.replace("\n", "\r\n"))
        return read(id, folder.parent)

    return session


def test_each_command_and_file_of_a_call_has_its_own_outcome():
    chunk = read(ONE_SHOT)
    failed = {e.call_id: e.failed for e in chunk.entries if e.role == "tool_result"}
    calls = [e for e in chunk.entries if e.role == "tool_use"]
    assert [(e.text.splitlines()[0], failed[e.call_id]) for e in calls[:7]] == [
        ("/tmp/demo/shop/cart.py", False),
        ("/tmp/demo/shop/missing.py", True),
        ("/tmp/demo/shop/cart.py", False),
        ("/tmp/demo/shop/README.md", True),
        ("echo checked", False),
        ("echo 'ImportError: no module named tax' >&2; exit 3", True),
        ("git commit -am 'Round the total'", False),
    ]
    assert calls[0].reads == calls[2].edits == ("/tmp/demo/shop/cart.py",)
    texts = "\n".join(entry.text for entry in chunk.entries)
    assert "HOOKCTX" not in texts and "PRIVATE-THOUGHT" not in texts
    # Nobody was there to answer its question.
    assert said(chunk) == ["Please round the total in [file: README.md]"]
    info = chunk.session
    assert (info.cwd, info.branch, info.title, chunk.skipped) == (
        "/tmp/demo/shop",
        "main",
        None,
        {},
    )
    assert (info.remote, info.input_tokens) == ("https://example.com/demo/shop.git", 1200)


def test_a_sub_agents_task_is_no_persons():
    chunk = read(ONE_SHOT, file="agent_1798753609379_mlzmjv")
    assert (chunk.entries[0].origin, chunk.entries[0].text) == ("agent", "survey the modules")
    assert (chunk.session.parent, chunk.session.cwd) == (f"cline-{ONE_SHOT}", "/tmp/demo/shop")


def test_an_answer_a_plan_a_workflow_and_an_interrupt(machine):
    template = "---\nname: release\n---\nTEMPLATE: follow the release checklist.\n"
    machine.write(machine.home / ".cline/workflows/release.md", template)
    chunk = read(PLANNED)
    assert said(chunk) == [
        "plan the discount",
        "Percent, but never above half",
        "go ahead",
        "/release version two",
        "what is left",
    ]
    [plan] = [entry for entry in chunk.entries if entry.approved_plan]
    assert plan.text.startswith("Add a discount to the cart\n")
    assert not any(entry.failed for entry in chunk.entries)


def test_a_fork_of_a_compacted_session_with_a_refusal():
    chunk = read(FORK)
    earlier = ["list the files", "also keep the cents", "list the files again"]
    assert (said(read(COMPACTED)), said(chunk)) == (earlier, [*earlier, "delete the readme"])
    assert (chunk.session.forked_from, chunk.session.input_tokens) == (f"cline-{COMPACTED}", 240)
    refusal = chunk.entries[-2]
    assert (refusal.origin, refusal.failed, refusal.call_id) == ("system", False, None)


def test_ingest_counts_copies_once_and_never_takes_hippos_output(machine):
    machine.env["CLINE_DIR"] = str(machine.root / "elsewhere")
    shutil.copytree(SESSIONS, machine.root / "elsewhere/data/sessions")
    assert not machine.hippo("ingest").stderr
    for words in ("also keep the cents", "never above half"):
        found = machine.json("recall", words, "--all-projects")
        assert len([hit for hit in found if words in json.dumps(hit)]) == 1
    assert (
        "searches the others"
        not in machine.hippo("recall", "all_projects", "--all-projects").stdout
    )
    shown = machine.hippo("show", "session", f"cline-{ONE_SHOT}").stdout
    assert "83761b3" in shown and "files: cart.py" in shown


def test_what_cline_writes_as_the_user_is_no_persons(session):
    team = "spawn a team of agents for the following task: split the ledger"
    chunk = session(
        prompt("Keep <user_input> and <mode_notice>x</mode_notice> as they are"),
        prompt(f'<user_command slash="team">{team}</user_command>'),
        prompt("System-delivered teammate async run updates:\n- done"),
        prompt('<cline_internal_prompt kind="task_resumption">Go on.</cline_internal_prompt>'),
        {"role": "user", "content": "You are repeating yourself."},
        prompt("A summary") | {"metadata": {"kind": "compaction_summary"}},
        *call("ask_question", {"question": "Which?"}, "[User dismissed the question]"),
    )
    assert said(chunk) == [
        "Keep <user_input> and <mode_notice>x</mode_notice> as they are",
        "/team split the ledger",
    ]
    assert not said(session(prompt("Review last night's work"), origin={"mode": "automation"}))


def test_the_extensions_reason_for_a_refusal_is_a_persons(session):
    feedback = "The user provided the following feedback:\n<feedback>\nUse cents\n</feedback>"
    error = json.dumps({"error": f"The user denied this edit. {feedback}"})
    chunk = session(*call("editor", {"path": "cart.py"}, error, is_error=True), title="Cents")
    _, refusal, reason = chunk.entries
    assert (refusal.failed, refusal.text) == (False, "The user denied this edit.")
    assert (reason.origin, reason.text, chunk.session.title) == ("human", "Use cents", "Cents")


@pytest.mark.parametrize(
    "arguments",
    ["ls -l", ["ls -l"], {"cmd": "ls -l"}, {"commands": [{"command": "ls", "args": ["-l"]}]}],
)
def test_each_form_of_a_command(session, arguments):
    assert session(*call("run_commands", arguments, "")).entries[0].text == "ls -l"


def test_quitting_during_a_call_is_no_failure(session):
    stopped = [{"error": "Error reading file: session_stop", "success": False}]
    assert not session(*call("read_files", {"files": ["cart.py"]}, stopped)).entries[1].failed


def test_a_patch_names_its_files(session, machine):
    patch = "*** Begin Patch\n*** Update File: cart.py\n*** End Patch"
    entry = session(*call("apply_patch", {"input": patch}, "")).entries[0]
    assert entry.edits == (str(machine.project / "cart.py"),)


def test_a_migrated_task_counts_once(session, machine):
    tasks = machine.home / f".config/Code/User/globalStorage/{CLINE}/tasks"
    task = Task(tasks, "1760", "Round the total", machine.project).reply("It is rounded.")
    machine.hippo("ingest")
    warning = {"role": "user", "content": "Warning: this is a legacy conversation"}
    session(*task.sent, warning, prompt("Now the tax"), id="1760", legacyTask=True)
    machine.hippo("ingest")
    [listed] = machine.json("sessions")
    texts = [turn["text"] for turn in machine.json("show", "session", listed["id"])]
    assert texts == ["Round the total", "It is rounded.", "Now the tax"]


def test_an_import_counts_only_without_its_original(session, machine):
    machine.transcript("original").human("Round the total")
    for id in ("original", "gone"):
        mark = {"tool": "claude-code", "sourceSessionId": id, "importedAt": "2027-01-01T00:00:00Z"}
        copy = {"role": "user", "content": "Round the total"}
        session(copy, prompt("Now the tax"), id=id, importedFrom=mark)
    machine.hippo("ingest")
    for id, origin in (("original", "system"), ("gone", "human")):
        turns = machine.json("show", "session", f"cline-{id}")
        assert [turn["origin"] for turn in turns] == [origin, "human"]


def test_damage_is_named_and_stops_nothing_else(session, machine):
    chunk = session(prompt("Round the total"), {"role": "user", "content": 7}, id="odd")
    assert (said(chunk), chunk.skipped) == (["Round the total"], {"malformed record": 1})
    sessions = machine.home / ".cline/data/sessions"
    for id, file in (("torn", "torn.messages.json"), ("lost", "lost.json")):
        session(prompt("Now the tax"), id=id)
        (sessions / id / file).write_text('{"messages": [')
    warnings = machine.hippo("ingest", code=None).stderr
    assert "torn.messages.json" in warnings and warnings.count("lost.json beside it") == 1
    assert [each["id"] for each in machine.json("sessions")] == ["cline-odd"]
