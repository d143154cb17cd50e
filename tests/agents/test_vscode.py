"""Copilot's chats in VS Code, written as its source code describes them."""

import json
import shutil

import pytest

from hippo_agents.vscode.source import VsCodeSource
from hippo_core.jsonl import transcript_at
from support.growing import read_while_growing
from support.vscode import START, Chat, call, result, shown, terminal, uri

SOURCE = VsCodeSource()
SHOP = "file:///shop"


@pytest.fixture
def user(machine):
    machine.env["VSCODE_APPDATA"] = str(machine.root / "applications")
    return machine.root / "applications/Code/User"


def read(chat, cursor=None):
    return SOURCE.read(transcript_at(chat.path), cursor)


def texts(chat, **wanted):
    entries = read(chat).entries
    return [e.text for e in entries if all(getattr(e, k) == v for k, v in wanted.items())]


def test_a_log_gives_each_turn_once_however_it_is_read(user):
    repository = {"localBranch": "tax", "localHeadCommit": "ab12", "remoteUrl": "https://h/s.git"}
    chat = Chat(user, folder=SHOP, repoData=repository).ask("Round the tax.")
    chat.stream({"value": "Rou"}).stream({"value": "Rounding."}, i=0)
    assert texts(chat) == ["Round the tax."]
    lines = [{"text": "File: tax.py"}, {"children": [{"text": "RATE", "lineBreakBefore": True}]}]
    context = "\n<PostToolUse-context>\nFrom hippo.\n</PostToolUse-context>"
    both = [{"filePath": "/shop/a.py"}, {"filePath": "/shop/b.py"}]
    chat.stream({"kind": "textEditGroup", "uri": uri("/shop/a.py")}).end(
        "Rounded.",
        call("a", "read_file", [{"node": {"children": lines}}, context], filePath="/shop/tax.py"),
        call("b", "multi_replace_string_in_file", "ok", replacements=both),
        call("c", "apply_patch", "ok", input="*** Begin Patch\n*** Add File: /shop/c.py\n+1"),
    )
    chunk = read(chat.log(1, "customTitle", v="Tax rounding").log(3, "inputState"))
    assert texts(chat, role="assistant") == ["Rounded."]
    assert texts(chat, role="tool_result") == ["File: tax.py\nRATE", "ok", "ok"]
    assert [(*e.reads, *e.edits) for e in chunk.entries if e.role == "tool_use"] == [
        ("/shop/tax.py",),
        ("/shop/a.py", "/shop/b.py"),
        ("/shop/c.py",),
    ]
    s = chunk.session
    assert (s.id, s.cwd, s.title, chunk.skipped) == ("vscode-c1", "/shop", "Tax rounding", {})
    assert (s.branch, s.commit, s.remote, s.input_tokens) == ("tax", "ab12", "https://h/s.git", 900)
    copy = shutil.copytree(user, user.with_name("copy")) / chat.path.relative_to(user)
    assert read_while_growing(SOURCE, chat.path, copy) == (s, chunk.entries)


def test_only_a_persons_words_are_a_persons(user):
    answers = {
        "Store": {"selected": ["SQLite"], "freeText": "but in WAL mode"},
        "Port": {"selected": [], "freeText": "The user is not available to respond and so on."},
    }
    asking = call("q", "vscode_askQuestions", json.dumps({"answers": answers}))
    review = {"kind": "planReview", "content": "Split the ledger", "data": {"action": "Approve"}}
    turned_down = {
        **review,
        "content": "Drop it",
        "data": {"rejected": True, "feedback": "Keep it"},
    }
    chat = Chat(user, folder=SHOP).ask("/plan the ledger").end("1. Add a table", asking)
    chat.ask("Start implementation").stream(turned_down, review).end("Done.")
    chat.ask('@agent Continue: "Go on?"', confirmation="Continue").ask("@workspace /tests")
    chat.ask("[Terminal 5e-1 notification: command completed.]").ask("Up", isSystemInitiated=True)
    chat.ask("Check the totals.", origin={"kind": "delegation"})
    chat.ask("Carry on alone.", modeInfo={"permissionLevel": "autopilot"})
    chat.stream(review).end("Done.", asking)
    chat.ask("Shown from the CLI.", agent={"id": "copilotcli"}).end("Stored by the CLI.")
    assert texts(chat, origin="human") == [
        *("/plan the ledger", "SQLite\nbut in WAL mode", "Keep it", "Carry on alone.")
    ]
    assert texts(chat, approved_plan=True) == ["1. Add a table", "Split the ledger"]
    assert not [text for text in texts(chat) if "CLI" in text or "INJECTED" in text]


def test_a_non_zero_exit_fails_and_a_refusal_or_an_interrupt_does_not(user):
    chat = Chat(user, folder=SHOP).ask("Build it.")
    chat.stream(terminal("a", "make", 2, edited="make all"), terminal("c", "serve", 130))
    chat.stream(shown("g", "mcp_db_query", resultDetails={"isError": True})).end(
        "It does not build.",
        call("a", "run_in_terminal", "no rule", command="make"),
        call("b", "run_in_terminal", "1 failed\n\nCommand exited with code 1", command="pytest"),
        call("c", "run_in_terminal", "^C", command="serve"),
        call("d", "create_file", "The user chose to skip the tool call, so", filePath="/shop/x"),
        call("e", "read_file", "Command exited with code 1", filePath="/shop/log"),
        call("f", "apply_patch", "Applying patch failed with error: no context", input=""),
        call("g", "mcp_db_query", "no such table"),
    )
    results = [e for e in read(chat).entries if e.role == "tool_result"]
    assert [e.failed for e in results] == [True, True, False, False, False, True, True]
    assert (results[3].call_id, results[3].origin) == (None, "system")
    assert texts(chat, role="tool_use")[0] == "make all"


def test_a_cancelled_request_and_a_sub_agent_leave_their_work(user):
    opened = {"value": "Reading", "uris": {"file:///shop/a.py": uri("/shop/a.py")}}
    edit = {"kind": "textEditGroup", "uri": uri("/shop/a.py")}
    fence, link = {"value": "\n```\n"}, {"kind": "inlineReference", "inlineReference": uri("/a")}
    chat = Chat(user, folder=SHOP).ask("Fix it.")
    chat.stream(shown("a", "copilot_readFile", invocationMessage=opened), fence, edit, fence)
    chat.stream({"value": "See "}, link, terminal("b", "rm -r x", confirmed=0)).cancel()
    chat.ask("Delegate it.").stream(terminal("c", "make", 1, "no rule", subAgentInvocationId="s"))
    chat.end("It failed.", call("s", "runSubagent", "No luck.", prompt="Build the shop."))
    entries = read(chat).entries
    assert [(e.reads, e.edits) for e in entries if e.reads or e.edits] == [
        (("/shop/a.py",), ()),
        ((), ("/shop/a.py",)),
    ]
    assert texts(chat, role="assistant") == ["See /a", "It failed."]
    assert texts(chat, role="tool_result") == ["", "Edited.", "No luck.", "no rule"]
    assert (texts(chat, failed=True), entries[-1].text) == (["no rule"], "It failed.")


def container(description):
    return f"vscode-remote://dev-container%2B{description.encode().hex()}/workspaces/app"


@pytest.mark.parametrize(
    ("folder", "cwd"),
    [
        (None, None),
        ("file:///home/dev/my%20shop%231", "/home/dev/my shop#1"),
        ("file:///c%3A/Users/dev/shop", "c:/Users/dev/shop"),
        ("vscode-remote://ssh-remote%2Bbox/srv/shop", "/srv/shop"),
        ("vscode-vfs://github/team/shop", None),
        (container("/home/dev/shop"), "/home/dev/shop"),
        (container('{"hostPath": "/home/dev/shop"}'), "/home/dev/shop"),
    ],
)
def test_the_project_is_the_windows_folder(user, folder, cwd):
    chat = Chat(user, folder=folder).ask("Hello there.")
    [found] = SOURCE.discover(user)
    assert (found.path, read(chat).session.cwd) == (chat.path, cwd)


def test_a_containers_files_are_the_hosts(user):
    chat = Chat(user, folder=container("/home/dev/shop")).ask("Read it.")
    chat.end("Read.", call("a", "read_file", "1", filePath="/workspaces/app/a.py"))
    assert [e.reads for e in read(chat).entries if e.reads] == [("/home/dev/shop/a.py",)]


def test_of_several_folders_the_first_is_the_project(user, tmp_path):
    listing = tmp_path / "all of it/team.code-workspace"
    listing.parent.mkdir()
    listing.write_text('{"folders": [{"path": "../100%25 shop"}, {"path": "docs"},], // two\n}')
    chat = Chat(user, workspace=listing.as_uri())
    assert read(chat).session.cwd == str(tmp_path / "100%25 shop")
    listing.unlink()
    assert read(chat).session.cwd == str(listing.parent)
    assert read(chat.log(1, "workingDirectory", v=SHOP)).session.cwd == "/shop"


def test_damage_is_counted_once_and_the_rest_is_read(user):
    chat = Chat(user, folder=SHOP).ask("First question.")
    chat.log(9).log(1, "requests", 5, "result", v=1).log(2, "requests", v=[7])
    with chat.path.open("a") as out:
        out.write('\n{"kind": 1, "k": ["custo')
    odd = {"response": [3, {"kind": []}, {"value": 4}], "result": [], "timestamp": "x"}
    chat.ask("Second question.", modelState=5, **odd)
    chat.path.write_bytes(b"\xef\xbb\xbf" + chat.path.read_bytes().replace(b"\n", b"\r\n"))
    chunk = read(chat)
    assert [e.text for e in chunk.entries] == ["First question.", "Second question."]
    assert chunk.skipped == {"unknown record 9": 1, "malformed record": 2, "not JSON": 1}
    later = read(chat.ask("Third question."), chunk.cursor)
    assert ([e.text for e in later.entries], later.skipped) == (["Third question."], {})


def test_a_damaged_workspace_is_named_once_and_read_when_it_is_mended(machine, user):
    for id in ("c1", "c2"):
        window = Chat(user, id, SHOP).ask(f"Refunds, {id}.").path.parents[1] / "workspace.json"
    Chat(user, "c3").ask("Refunds, c3.")
    whole = window.read_text()
    window.write_text(whole[:9])
    [warning] = machine.hippo("ingest", code=None).stderr.splitlines()
    assert "workspace.json" in warning and hits(machine, "refunds") == ["vscode-c3"]
    window.write_text(whole)
    assert not machine.hippo("ingest").stderr and len(machine.json("sessions")) == 3


def finished(session, text, **fields):
    request = {"requestId": "request_1", "timestamp": START + 5000, "message": {"text": text}}
    return {**request, "result": result(session, [], "Noted."), **fields}


def hits(machine, words):
    found = machine.json("recall", words)
    return [
        hit["session"]
        for hit in found
        for _ in range(1 + hit["repeats"])
        if hit["origin"] == "human"
    ]


def test_a_chat_that_becomes_a_log_and_is_copied_counts_once(machine, user):
    first = finished("c1", "Refunds take nine days.")
    chat = Chat(user, folder=machine.project.as_uri(), requests=[first])
    log = chat.path.read_text()
    chat.path.with_suffix(".json").write_text(json.dumps(json.loads(log)["v"], indent=2))
    chat.path.unlink()
    machine.hippo("ingest")
    assert hits(machine, "refunds") == ["vscode-c1"]
    chat.path.write_text(log)
    chat.ask("Invoices take two.").end("Noted.")
    shutil.copytree(chat.path.parents[1], user / "workspaceStorage/w2")
    machine.hippo("ingest")
    assert hits(machine, "refunds") == hits(machine, "invoices") == ["vscode-c1"]


@pytest.mark.parametrize("original", ["kept", "stored, then deleted", "never stored"])
def test_a_forks_copies_count_once_despite_their_new_ids_and_times(machine, user, original):
    folder, words, forked = machine.project.as_uri(), "Refunds take nine days.", START + 9000
    chat = Chat(user, folder=folder, requests=[finished("c1", words)])
    if original == "stored, then deleted":
        machine.hippo("ingest")
    copy = finished("c1", words, requestId="0f6e", timestamp=forked)
    fork = Chat(user, "c2", folder, creationDate=forked, requests=[copy])
    fork.ask("Invoices take two.").end("Noted.")
    chat.ask("Go on here too.") if original == "kept" else chat.path.unlink()
    machine.hippo("ingest")
    assert hits(machine, "refunds") == ["vscode-c2" if original == "never stored" else "vscode-c1"]
    assert hits(machine, "invoices") == ["vscode-c2"]
    assert (read(fork).session.forked_from, read(fork).session.input_tokens) == ("vscode-c1", 900)


def test_the_work_is_shown_and_hippos_own_output_is_no_evidence(machine, user):
    machine.hippo("config", "set", "transcript_roots", json.dumps([str(user)]))
    saved = str(user / "resources/r__vscode-7/content.txt")
    chat = Chat(user, folder=machine.project.as_uri()).ask("Commit the tax change.")
    chat.end(
        "Committed.",
        call("r", "mcp_hippo2_recall", "Zebras are recalled.", query="tax"),
        call("s", "read_file", "Zebras are recalled.", filePath=saved),
        call("e", "create_file", "ok", filePath=str(machine.project / "tax.py")),
        call("c", "run_in_terminal", "[main 1a2b3c4] Round tax", command="git commit -am x"),
    )
    log = chat.path.parents[1] / "GitHub.copilot-chat/transcripts/c1.jsonl"
    log.parent.mkdir(parents=True)
    log.write_text('{"type": "user.message", "data": {"content": "Commit the tax change."}}\n')
    assert not machine.hippo("ingest").stderr
    page = machine.hippo("show", "session", "vscode-c1").stdout
    assert "tax.py" in page and "1a2b3c4" in page
    assert "Zebras" not in machine.hippo("recall", "zebras", code=None).stdout


def test_a_command_with_an_exit_code_ran(user):
    part = terminal("a", "make", 2, "no rule") | {"isConfirmed": None}
    assert texts(Chat(user).ask("Build it.").stream(part).cancel(), failed=True) == ["no rule"]
