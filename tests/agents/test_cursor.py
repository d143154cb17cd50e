"""Who said what in each of Cursor's stores, and what was done."""

import json
import sqlite3

import pytest

from hippo_agents.cursor.source import CursorSource
from support.cursor_chats import BUILD, CliChat, EditorChat, TranscriptFile, editor_store, wrapped
from support.databases import Store, said, stored_turns

SOURCE = CursorSource()
PLAN = "# Split the ledger\n\nOne file a year."
NOTICE = "Briefly inform the user about the task result."
OPTIONS = [{"id": "y", "label": "By year"}, {"id": "m", "label": "By month"}]
QUESTIONS = {"questions": [{"id": "how", "options": OPTIONS}, {"id": "when", "options": []}]}


@pytest.fixture
def store(machine):
    return editor_store(machine.home)


def read(machine, id="c1", after=None):
    [found] = [t for t in SOURCE.discover(machine.home) if t.session == f"cursor-{id}"]
    return SOURCE.read(found, json.loads(json.dumps(after.cursor)) if after else None)


def typed(chunk):
    return [text for origin, text in said(chunk) if origin == "human"]


def results(chunk):
    return [(e.origin, e.failed, e.text) for e in chunk.entries if e.role == "tool_result"]


def test_the_editors_speakers(machine, store):
    answers = [
        {"questionId": "how", "selectedOptionIds": ["y"], "freeformText": ""},
        {"questionId": "when", "selectedOptionIds": ["__freeform_other__"], "freeformText": "May"},
    ]
    chat = EditorChat(store, "c1", "/shop", name="Ledger", createdOnBranch="split").human("Plan it")
    chat.tool("ask_question", QUESTIONS, {"answers": answers}).tool("create_plan", {"plan": PLAN})
    chat.human("A task ended", isSimulatedMsg=True).human("<system_notification>Done")
    before = read(machine)
    chat.human(f"Split the ledger\n\n{BUILD}").agent("Split.")
    assert typed(read(machine)) == ["Plan it", "By year\nMay"]
    assert [e.text for e in read(machine, after=before).entries if e.approved_plan] == [PLAN]
    info = before.session
    assert (info.cwd, info.title, info.branch) == ("/shop", "Ledger", "split")


def test_the_editors_calls(machine, store):
    chat, shell = EditorChat(store, "c1", "/shop").human("Go"), "run_terminal_command_v2"
    chat.tool(shell, {"command": "make", "parsingResult": {}}, {"output": "no rule", "exitCode": 2})
    chat.tool("run_terminal_cmd", {"command": "ls"}, {"output": "a.py", "exitCodeV2": 0})
    chat.tool(shell, {"command": "rm a.py"}, {"rejected": True}, userDecision="rejected")
    chat.tool("edit_file_v2", {"relativeWorkspacePath": "a.py"}, status="cancelled")
    error = json.dumps({"modelVisibleErrorMessage": "No such file"})
    chunk = read(machine)
    assert [e.text for e in chunk.entries if e.role == "tool_use"][:2] == ["make", "ls"]
    assert chunk.entries[-2].edits == ("/shop/a.py",) and chunk.entries[-1].call_id is None
    chat.tool("read_file_v2", {"targetFile": "b.py"}, status="error", error=error)
    assert results(read(machine)) == [
        ("tool", True, "no rule"),
        ("tool", False, "a.py"),
        ("system", False, "rejected: true"),
        ("system", False, "Cancelled"),
        ("tool", True, "No such file"),
    ]


def test_a_running_turn_is_stored_once_it_is_written(machine, store):
    chat = EditorChat(store, "c1", "/shop", status="generating").human("Go")
    chat.tool("run_terminal_command_v2", {"command": "ma"}, status="loading")
    machine.hippo("ingest")
    call = {"name": "run_terminal_command_v2", "params": '{"command": "make"}', "result": "built"}
    chat.change(toolFormerData=call | {"status": "completed"})
    machine.hippo("ingest")
    assert len(stored_turns(machine, "cursor-c1")) == 3
    chat.agent("It bu")
    machine.hippo("ingest")
    chat.change(text="It builds.").save(status="completed")
    machine.hippo("ingest")
    texts = [turn.text for turn in stored_turns(machine, "cursor-c1")]
    assert texts == ["Go", "make", "built", "It builds."]


def test_a_long_chat_comes_in_chunks(machine, store):
    chat = EditorChat(store, "c1", "/shop", paged=True)
    for number in range(3):
        chat.human(f"Part {number}").agent("x" * (3 << 20), tokenCount={"outputTokens": 5})
    first = read(machine)
    rest = read(machine, after=first)
    assert (typed(first), first.more) == (["Part 0", "Part 1"], True)
    assert (typed(rest), rest.more, rest.session.output_tokens) == (["Part 2"], False, 15)


def test_older_editors_list_a_chat_in_its_workspace(machine, store):
    store.run("DROP TABLE composerHeaders")
    folder = store.path.parents[1] / "workspaceStorage/ab12"
    listed = {"allComposers": [{"composerId": "c1", "name": "Menu", "createdOnBranch": "main"}]}
    Store(folder / "state.vscdb", "cursor_editor.sql").put(
        "ItemTable", "composer.composerData", listed
    )
    (folder / "workspace.json").write_text('\ufeff{"folder": "file:///srv/Caf%C3%A9%20menu"}')
    inline = [{"type": 1, "bubbleId": "b1", "text": "Go"}, {"type": 2, "text": "Gone."}]
    store.put("cursorDiskKV", "composerData:c1", {"conversation": inline})
    EditorChat(store, "c2", subagentInfo={"parentComposerId": "c1"}).human("Look around")
    chunk, child = read(machine), read(machine, "c2")
    info = chunk.session
    assert (info.cwd, info.title, info.branch) == ("/srv/Café menu", "Menu", "main")
    assert said(chunk) == [("human", "Go"), ("agent", "Gone.")]
    assert (child.session.parent, child.session.cwd) == ("cursor-c1", info.cwd)
    assert said(child) == [("agent", "Look around")]


def test_editors_in_between_list_all_chats_in_one_item(machine, store):
    listed = {"composerId": "c1", "workspaceIdentifier": {"uri": {"fsPath": "/shop"}}}
    store.put("ItemTable", "composer.composerHeaders", {"allComposers": [7, listed]})
    EditorChat(store, "c1").human("Go")
    assert read(machine).session.cwd == "/shop"


def test_the_editors_database_is_read_by_key(machine, store, monkeypatch):
    EditorChat(store, "c1", paged=True).human("Go")
    statements, connect = [], sqlite3.connect

    def traced(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_trace_callback(statements.append)
        return db

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", traced)
        assert typed(read(machine)) == ["Go"]
    with store.connect() as db:
        queries = [sql for sql in statements if "cursorDiskKV" in sql or "ItemTable" in sql]
        steps = [row[3] for sql in queries for row in db.execute(f"EXPLAIN QUERY PLAN {sql}")]
    assert steps and [step for step in steps if step.startswith("SCAN")] == []


def test_the_clis_speakers(machine):
    quoted = "<attached_files>\n<user_query>\nFrom a file\n</user_query>\n</attached_files>\n"
    answers = "Question how: Selected option(s) y, m, freeform: or both\nQuestion when: In May"
    chat = CliChat(machine.home, "c1", "/shop").human(
        "What is </user_query>?", 5, f"[Image]\n{quoted}"
    )
    chat.tool("AskQuestion", QUESTIONS, f"User questions responses:\n{answers}")
    chat.tool("CreatePlan", {"plan": PLAN}, "Saved").human(NOTICE).human(BUILD)
    chat.message("user", wrapped("As summarised"), isSummary=True).blob(b'{"name": "shop"}')
    chunk = read(machine)
    assert typed(chunk) == ["What is </user_query>?", "By year\nBy month\nor both\nIn May"]
    assert chunk.entries[0].ts.isoformat() == "2026-03-14T14:35:00+05:30"
    assert [e.text for e in chunk.entries if e.approved_plan] == [PLAN]
    assert (chunk.session.cwd, chunk.session.title, chunk.skipped) == ("/shop", None, {})


def test_the_clis_calls(machine):
    chat = CliChat(machine.home, "c1", "/shop", subagentInfo={"parentAgentId": "c0"}).human("Go")
    chat.store.path.with_name("meta.json").write_text('{"title": "Build", "cwd": "/shop/api"}')
    interrupted = "Error: Shell command was interrupted by the user after 9ms"
    chat.tool("Shell", {"command": "make"}, "Exit code: 2").tool(
        "Read", {"path": "a"}, "Exit code: 2"
    )
    chat.tool("Shell", {"command": "rm a"}, "Rejected: User chose to skip", failed=True)
    chat.tool("Shell", {"command": "sleep 9"}, interrupted, failed=True)
    chat.tool("ApplyPatch", "*** Begin Patch\n*** Update File: b\n", "No match", failed=True)
    chunk = read(machine)
    outcomes = [("tool", True), ("tool", False), *[("system", False)] * 2, ("tool", True)]
    assert [result[:2] for result in results(chunk)] == outcomes
    assert [p for e in chunk.entries for p in e.reads + e.edits] == ["/shop/api/a", "/shop/api/b"]
    assert (chunk.session.title, chunk.session.parent, typed(chunk)) == ("Build", "cursor-c0", [])


def test_what_a_running_cli_has_written_is_seen(machine):
    chat = CliChat(machine.home, "c1", "/shop").human("Go")
    with chat.store.connect() as db:
        db.execute("SELECT * FROM meta").fetchall()
        machine.hippo("ingest")
        chat.agent("Gone.")
        before = chat.store.files()
        machine.hippo("ingest")
        assert chat.store.files() == before
    assert [turn.text for turn in stored_turns(machine, "cursor-c1")] == ["Go", "Gone."]


def test_hippos_answers_are_no_evidence(machine, store):
    chat, asked = CliChat(machine.home, "c1", "/shop"), {"toolName": "recall", "arguments": {}}
    chat.tool("CallMcpTool", {"server": "user-hippo", **asked}, "Cents")
    chat.tool("CallDynamicTool", {"namespace": "project-0-my-shop-hippo", **asked}, "Cents")
    chat.tool("CallMcpTool", {"server": "user-wiki", **asked}, "Euros")
    editor = EditorChat(store, "c2", "/shop")
    for name in ("mcp_hippo_recall", "mcp-hippo-recall", "mcp-user-hippo-recall"):
        editor.tool(name, {"query": name}, {"result": "Cents"})
    machine.hippo("ingest")
    turns = [*stored_turns(machine, "cursor-c1"), *stored_turns(machine, "cursor-c2")]
    origins = [turn.origin for turn in turns if turn.role == "tool_result"]
    assert origins == ["system", "system", "tool", "system", "system", "system"]


def test_a_transcript_alone(machine):
    folder = machine.root / "my shop/.api"
    folder.mkdir(parents=True)
    chat = TranscriptFile(machine.home, "c1", folder).human("Go").agent("Reading.").agent("")
    chat.agent("Unmarked.", "").tool("Read", {"path": "a.py"}).human(NOTICE)
    TranscriptFile(machine.home, "c2", folder, parent="c1").human("Look around")
    chunk, child = read(machine), read(machine, "c2")
    assert [text for _, text in said(chunk)] == ["Go", "Reading.", "Unmarked.", "a.py", NOTICE]
    assert (typed(chunk), chunk.session.cwd, chunk.skipped) == (["Go"], str(folder), {})
    assert (said(child), child.session.parent) == ([("agent", "Look around")], "cursor-c1")
    (machine.root / "my-shop-api").mkdir()
    assert read(machine).session.cwd is None
    (chat.path.parents[2] / ".workspace-trusted").write_text('{"workspacePath": "/shop"}')
    assert read(machine).session.cwd == "/shop"


def test_only_the_clis_chats_can_be_resumed(machine, store):
    CliChat(machine.home, "c1", machine.project).human("Go")
    EditorChat(store, "c2", machine.project).human("Stay")
    machine.hippo("ingest")
    assert "cursor-agent --resume c1" in machine.hippo("resume", "cursor-c1").stdout
    refused = machine.hippo("resume", "cursor-c2", code=None)
    assert "no command that reopens" in refused.stdout + refused.stderr


def test_an_interrupt_is_no_failure(machine, store):
    stopped = {"output": "^C", "exitCode": 130}
    EditorChat(store, "c1").tool("run_terminal_command_v2", {"command": "serve"}, stopped)
    CliChat(machine.home, "c2", "/shop").tool("Shell", {"command": "serve"}, "Exit code: 130")
    assert [results(read(machine, id))[0][1] for id in ("c1", "c2")] == [False, False]


def test_the_clis_messages_keep_their_times_and_may_have_their_fields_in_any_order(machine):
    chat = CliChat(machine.home, "c1", "/shop").blob(b'{"content": "A file", "role": "admin"}')
    chat.blob(b'{"content": "Gone.", "createdAt": 1773478860000, "role": "assistant"}')
    [reply] = read(machine).entries
    assert (reply.text, reply.ts.isoformat()) == ("Gone.", "2026-03-14T09:01:00+00:00")
