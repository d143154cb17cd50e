"""A chat that Gemini CLI 0.72 wrote against a mock model, its older layout and its hooks."""

import json
import shutil
from hashlib import sha256
from pathlib import Path

from hippo_agents.gemini.source import GeminiSource
from hippo_core.jsonl import transcript_at
from support.growing import read_while_growing

CAPTURES = Path(__file__).parent / "captures/gemini"
[CHAT] = CAPTURES.rglob("session-*")
ID = "170e4844-6f12-4d33-8836-18160c918130"
NOTES = "/tmp/demo/shop/notes"
SOURCE = GeminiSource()


def read(path, cursor=None):
    return SOURCE.read(transcript_at(path), cursor)


def message(id, kind, content, **fields):
    return {
        "id": id,
        "timestamp": "2025-10-01T09:00:00Z",
        "type": kind,
        "content": content,
        **fields,
    }


def call(name, output, status="success", title=None, **args):
    result = [{"functionResponse": {"response": {"output": output}}}]
    described = {"id": name, "name": name, "displayName": title, "args": args}
    return {**described, "status": status, "result": result}


def test_the_capture_gives_each_turn_once_however_it_is_read(tmp_path):
    chunk = read(CHAT)
    assert [(e.origin, e.text) for e in chunk.entries if e.role in ("user", "assistant")] == [
        ("human", "Gemini: update the note on tax."),
        ("agent", "Reading the note."),
        ("agent", "The tax note is written."),
        ("human", "And the backoff?"),
        ("agent", "Backoff doubles from one second."),
    ]
    reading, writing, listing, _ = [e for e in chunk.entries if e.role == "tool_use"]
    assert (reading.reads, writing.edits) == ((f"{NOTES}/payments.md",), (f"{NOTES}/tax.md",))
    assert listing.text == "ls notes/missing.md"
    failed = [e.failed for e in chunk.entries if e.role == "tool_result"]
    assert failed == [False, False, True, True]
    session = chunk.session
    assert (session.id, session.cwd, chunk.skipped) == (f"gemini-{ID}", "/tmp/demo/shop", {})
    assert (session.input_tokens, session.output_tokens) == (6 * 120, 6 * 40)
    copy = shutil.copytree(CAPTURES, tmp_path / "copy") / CHAT.relative_to(CAPTURES)
    assert read_while_growing(SOURCE, CHAT, copy) == (session, chunk.entries)


def test_a_single_json_file_grows_is_migrated_and_doubles_nothing(machine):
    machine.env["GEMINI_CLI_HOME"] = str(machine.root / "elsewhere")
    hashed = sha256(b"/old/shop").hexdigest()
    name = f"elsewhere/.gemini/tmp/{hashed}/chats/session-2025-10-01T09-00-abc.json"
    header = {"sessionId": "abc", "projectHash": hashed}
    calls = [
        call("read_file", "Exit Code: 1", absolute_path="/old/shop/src/cart.py"),
        call("recall", "Recalled one.", title="recall (hippo MCP Server)"),
        call("mcp_hippo_context", "Recalled two."),
        call("run_shell_command", "Output: no\nExit Code: 1\nSignal: (none)", command="make"),
        call("replace", "Cancelled.", "cancelled", file_path="/old/shop/src/cart.py"),
    ]
    messages = [
        message("1", "user", "See @a.md\n--- Content from referenced files ---\nlong"),
        message("2", "info", "An update is available."),
        message("3", "gemini", "Looking.", toolCalls=calls),
        message("4", "user", "Thanks."),
    ]
    for count in (1, 3):
        path = machine.write(
            machine.root / name, json.dumps({**header, "messages": messages[:count]})
        )
        machine.hippo("ingest")
    chunk = read(path)
    assert chunk.session.cwd == "/old/shop"
    assert [e.call_id for e in chunk.entries if e.failed] == ["3:run_shell_command"]
    assert not read(path, chunk.cursor).entries

    path.with_suffix(".jsonl").write_text(
        "".join(f"{json.dumps(r)}\n" for r in [header, *messages])
    )
    machine.hippo("ingest")
    turns = machine.json("show", "session", "gemini-abc")
    assert [t["text"] for t in turns if t["origin"] == "human"] == ["See @a.md", "Thanks."]
    assert len(turns) == 3 + 2 * len(calls)
    assert [t["origin"] for t in turns if t["text"].startswith("Recalled")] == ["system"] * 2

    path.write_text(path.read_text()[:-20])
    assert read(path).skipped == {"not JSON": 1}


def test_a_sub_agent_has_a_parent_and_odd_lines_are_counted(machine):
    root = shutil.copytree(CAPTURES, machine.root / "copy")
    records = [
        {"sessionId": "child", "kind": "subagent"},
        {"type": "future"},
        None,
        message("1", "user", [{"text": "Survey the cart."}]),
        {"$rewindTo": "1"},
        {"$set": {"summary": "A survey"}},
        message("2", "user", [{"text": "<state_snapshot>so far</state_snapshot>"}]),
    ]
    path = root / f"tmp/shop/chats/{ID}/child.jsonl"
    machine.write(path, "".join(f"{json.dumps(record)}\n" for record in records))
    assert path in [transcript.path for transcript in SOURCE.discover(root)]
    chunk = read(path)
    assert (chunk.session.parent, chunk.session.title) == (f"gemini-{ID}", "A survey")
    assert chunk.session.cwd == "/tmp/demo/shop"
    assert [(e.origin, e.text) for e in chunk.entries] == [("agent", "Survey the cart.")]
    assert chunk.skipped == {"unknown bookkeeping future": 1, "malformed record": 1}


def test_the_first_prompt_brings_the_start_block(shop):
    file = shop.write(shop.home / ".gemini/settings.json", '{"theme": "dark"} // mine\n')
    assert "not installed" in shop.hippo("hooks", "status", "--agent", "gemini").stdout
    shop.hippo("hooks", "install")
    installed = file.read_text()
    assert "AfterTool" in installed
    file.write_text(installed.replace('"timeout"', '/* slow */ "timeout"', 1))
    assert "has a comment inside" in shop.hippo("hooks", "uninstall", code=1).stderr
    file.write_text(installed)
    shop.hippo("hooks", "uninstall")
    assert file.read_text() == '{"theme": "dark"} // mine\n'
    file.write_text('{"theme": "dark"}')
    shop.hippo("hooks", "install")
    hooks = json.loads(file.read_text())["hooks"]
    assert list(hooks) == ["BeforeAgent", "AfterTool", "SessionEnd"]
    [entry] = hooks["BeforeAgent"][0]["hooks"]
    assert entry["timeout"] == 10_000
    task = "Payment retries give up after too few attempts"
    payload = json.dumps({"session_id": "s1", "cwd": str(shop.project), "prompt": task})
    first, second = (shop.run("sh", "-c", entry["command"], stdin=payload).stdout for _ in range(2))
    output = json.loads(first)["hookSpecificOutput"]
    assert output["hookEventName"] == "BeforeAgent"
    for text in ("Start here", "--session gemini-s1", "Retries: 3 attempts."):
        assert output["additionalContext"].count(text) == 1
    assert second == ""


def test_hooks_strip_their_echo_and_tell_failures():
    def parse(event, name):
        payload = json.loads((CAPTURES / f"hooks/{name}.json").read_text())
        return SOURCE.agent_hooks().parse(event, payload)

    prompt = parse("prompt", "BeforeAgent")
    assert (prompt.session, prompt.prompt) == (f"gemini-{ID}", "Gemini: update the note on tax.")
    assert parse("session-start", "BeforeAgent") is None
    assert parse("tool-failure", "AfterTool-read_file") is None
    assert parse("tool-failure", "AfterTool-read_file-failed")
    assert parse("tool-failure", "AfterTool-run_shell_command-failed")


def write_chat(folder, *messages):
    chat = folder / "tmp/shop/chats/session-2025-10-01T09-00-1a2b3c4d.jsonl"
    chat.parent.mkdir(parents=True)
    chat.write_text("".join(json.dumps(each) + "\n" for each in ({"sessionId": "s"}, *messages)))
    return chat


def test_chats_of_the_macos_sandbox_are_found(machine):
    write_chat(machine.home / ".cache/.gemini", message("1", "user", "Count the stock."))
    machine.hippo("ingest")
    assert [row["task"] for row in machine.json("sessions")] == ["Count the stock."]


def test_arguments_steering_answers_and_reasons_are_the_persons(tmp_path):
    def steering(words):
        return {"text": f"User steering update:\n<user_input>\n{words}\n</user_input>\nRe-plan."}

    asked = call("ask_user", json.dumps({"answers": {"0": "Weekly", "1": "By mail"}}))
    rejected = "Plan rejected. User feedback: Too big\n\nThe plan is stored at: /p.md\nRevise."
    calls = [asked, call("exit_plan_mode", rejected), call("read_file", rejected)]
    chat = write_chat(
        tmp_path,
        message("1", "user", "A template", displayContent=[{"text": "/git:tidy"}]),
        message("2", "user", "A template for tax", displayContent=[{"text": "/explain tax"}]),
        message("3", "gemini", "", toolCalls=calls),
        message("4", "user", [steering("Skip the docs"), *asked["result"]]),
        message("5", "user", [steering("And stop")]),
    )
    assert [(e.origin, e.tool_name, e.text) for e in read(chat).entries if e.role == "user"] == [
        ("system", None, "/git:tidy"),
        ("human", None, "/explain tax"),
        ("human", "ask_user", "Weekly\nBy mail"),
        ("human", "exit_plan_mode", "Too big"),
        ("human", None, "Skip the docs"),
        ("human", None, "And stop"),
    ]


def test_an_approved_plan_is_read_only_from_the_projects_own_folder(tmp_path):
    own, foreign = tmp_path / "tmp/shop/s/plans/stock.md", tmp_path / "diary.md"
    own.parent.mkdir(parents=True)
    own.write_text("# Count stock\n")
    foreign.write_text("# Private\n")
    own.with_name("link.md").symlink_to(foreign)
    notice = (
        "Plan approved. Go on.\n\nThe approved implementation plan is stored at: {}\nFollow it."
    )
    files = (own, foreign, own.with_name("link.md"), own.with_name("gone.md"))
    approvals = (
        message(file.name, "gemini", "", toolCalls=[call("exit_plan_mode", notice.format(file))])
        for file in files
    )
    entries = read(write_chat(tmp_path, *approvals)).entries
    assert [(e.origin, e.text) for e in entries if e.approved_plan] == [("agent", "# Count stock")]
