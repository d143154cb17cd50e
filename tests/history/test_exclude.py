import json
import shutil
import sqlite3
import unicodedata
from contextlib import closing
from hashlib import sha256

import pytest

from hippo_core.app import Hippo
from hippo_core.history import erase_text
from support.machine import Machine

SECRET = "Quillfeather"


@pytest.fixture
def clients(machine):
    (folder := machine.home / "clients").mkdir()
    (folder / "ledger.csv").write_text("overdue")
    return folder


def exclude(machine, *folders):
    return machine.hippo("config", "set", "exclude", json.dumps(list(map(str, folders)))).stdout


def exclude_in_an_editor(machine, folder):
    config = machine.hippo_home / "config.toml"
    config.write_text(f"exclude = {json.dumps([str(folder)])}\n{config.read_text()}")


def listed(machine):
    return {session["id"] for session in machine.json("sessions")}


def ingested(machine):
    machine.hippo("ingest")
    return listed(machine)


def stored(machine):
    files = [*machine.hippo_home.rglob("*"), *machine.project.rglob("*")]
    return b"".join(file.read_bytes() for file in files if file.is_file())


def fail(machine, session, cwd, command="./export"):
    payload = {
        "session_id": session,
        "cwd": str(cwd),
        "hook_event_name": "PostToolUseFailure",
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "error": f"Exit code 1\nError: cannot open the ledger of {SECRET}",
    }
    machine.hippo("hook", "tool-failure", stdin=json.dumps(payload))


@pytest.fixture
def private(shop):
    """A folder of the workspace, whose session has left a record, a memory and a handoff."""
    folder = shop.write("private/ledger.csv", "").parent
    shop.hippo("config", "set", "share_handoffs", "true")
    session = shop.transcript("s1", folder).human(f"Reconcile the ledger of {SECRET}")
    session.agent(f"The ledger of {SECRET} is reconciled; see [[Payments]].")
    shop.transcript("s2").human("Rename the ledger button").agent("The ledger button is renamed.")
    fail(shop, "s1", folder)
    shop.hippo("ingest")
    shop.hippo("log")
    return folder


def all_that_is_shown(shop):
    commands = [
        ["recall", "ledger"],
        ["recall", "quillfeathre"],
        ["context", "--task", "reconcile the ledger"],
        ["sessions"],
        ["memories", "--all"],
        ["show", "session", "s1"],
        ["resume", "s1"],
        ["xray", "s1"],
        ["fleet"],
    ]
    ran = [shop.hippo(*command, code=None) for command in commands]
    shop.hippo("log")
    shown = "".join(each.stdout + each.stderr for each in ran)
    return (shown + shop.read("notes/Session log.md")).lower()


def shared_handoffs(shop):
    return "".join(file.read_text() for file in (shop.project / ".hippo/handoffs").rglob("*.json"))


def test_an_edit_of_the_setting_hides_from_every_reader_at_once(shop, private):
    model = shop.script_model()
    assert SECRET in shop.hippo("memories", "--all").stdout
    exclude_in_an_editor(shop, private)
    shown = all_that_is_shown(shop)
    assert SECRET.lower() not in shown
    assert "rename the ledger button" in shown
    shop.hippo("dream")
    assert "ledger button" in str(model.calls)
    assert SECRET not in str(model.calls) + shared_handoffs(shop)


def test_config_set_says_what_it_hid_and_unset_brings_all_of_it_back(shop, private):
    before = shared_handoffs(shop)
    assert SECRET in before
    said = exclude(shop, private)
    assert "Hid 1 session" in said
    assert "hippo forget --excluded" in said
    assert SECRET not in shop.read("notes/Session log.md") + shared_handoffs(shop)
    shop.transcript("s1").path.unlink()
    assert "Showing 1 session again" in shop.hippo("config", "unset", "exclude").stdout
    assert SECRET in shop.read("notes/Session log.md")
    assert SECRET in shop.hippo("memories").stdout
    assert shared_handoffs(shop) == before
    assert listed(shop) == {"s1", "s2"}


def test_a_running_dashboard_follows_the_setting(shop, private, dashboard):
    board = dashboard()
    assert SECRET in board.get("/sessions")
    exclude_in_an_editor(shop, private)
    for page in ("/", "/sessions", "/search", "/memories"):
        assert SECRET not in board.get(page, q="ledger")


def test_forget_excluded_erases_those_sessions_and_no_other(shop, private):
    exclude(shop, private)
    assert shop.hippo("forget", "--excluded").stdout == "Forgot 1 excluded session.\n"
    assert f"ledger of {SECRET} is".encode() not in stored(shop)
    shop.hippo("config", "unset", "exclude")
    assert ingested(shop) == {"s2"}


def test_erasing_reaches_what_is_hidden_and_shows_none_of_it(shop, private):
    exclude(shop, private)
    erase_text(Hippo(), lambda text: text.replace("reconciled", "[redacted]"))
    shop.hippo("forget", "--session", "s2")
    assert b"reconciled" not in stored(shop)
    assert SECRET not in shop.read("notes/Session log.md") + shared_handoffs(shop)


def test_hidden_matches_do_not_crowd_out_the_others(machine, clients):
    session = machine.transcript("s1", clients)
    for number in range(300):
        session.human(f"ledger ledger {number}")
    machine.transcript("s2").human("A long remark that names the ledger only once, in passing")
    machine.hippo("ingest")
    exclude(machine, clients)
    assert [hit["session"] for hit in machine.json("recall", "ledger")] == ["s2"]


def test_a_session_that_was_hidden_when_the_workspace_was_made_gets_its_record(machine):
    machine.transcript("s1", machine.project / "private").human("One")
    machine.transcript("s2").human("Two")
    machine.hippo("ingest")
    exclude(machine, machine.project / "private")
    machine.hippo("init")
    machine.hippo("ingest")
    machine.hippo("config", "unset", "exclude")
    machine.hippo("ingest")
    assert len(machine.records("sessions")) == 2


@pytest.mark.parametrize("set_first", [True, False])
def test_sessions_that_use_the_folder_from_outside_are_covered(machine, clients, set_first):
    (machine.project / "link").symlink_to(clients)
    used = {
        "read": ("Read", {"file_path": str(clients / "ledger.csv")}),
        "edit": ("Edit", {"file_path": "link/ledger.csv"}),
        "grep": ("Grep", {"pattern": "due", "path": str(clients)}),
        "cat": ("Bash", {"command": "cat ~/clients/*.csv | head"}),
        "quoted": ("Bash", {"command": 'wc -l "$HOME/clients/a b.csv"'}),
        "cd": ("Bash", {"command": "cd ../home && ls clients"}),
        "script": ("Bash", {"command": f"python -c \"print(open('{clients}/a').read())\""}),
    }
    unused = {
        "sibling": ("Bash", {"command": "cat ~/clients-public/a"}),
        "above": ("Bash", {"command": "cd ~ && git commit -m 'our clients'"}),
        "word": ("Bash", {"command": "cd ~ && make clients"}),
        "mention": ("Write", {"file_path": "a.md", "content": f"It is in\n{clients}/a"}),
        "setting": ("Bash", {"command": "hippo config set exclude ~/clients"}),
    }
    for id, call in (used | unused).items():
        machine.transcript(id).human("Look").tool(*call, SECRET if id in used else "nothing")
    machine.transcript("entered").human("Go").agent(SECRET, cwd=str(clients)).agent("Back")
    if not set_first:
        machine.hippo("ingest")
        shutil.rmtree(machine.home / ".claude")
    exclude(machine, clients)
    assert ingested(machine) == set(unused)
    assert (SECRET.encode() in stored(machine)) != set_first


def test_a_session_that_enters_between_ingests_goes_and_returns_whole(machine, clients):
    exclude(machine, clients)
    session = machine.transcript("s1").human("Start here")
    assert ingested(machine) == {"s1"}
    session.agent(SECRET, cwd=str(clients / "2026"))
    assert ingested(machine) == set()
    session.agent(f"Back, and {SECRET} owes money")
    assert ingested(machine) == set()
    assert SECRET.encode() not in stored(machine)
    machine.hippo("config", "unset", "exclude")
    machine.hippo("ingest")
    assert [session["turns"] for session in machine.json("sessions")] == [3]


@pytest.mark.parametrize("full", [True, False])
def test_a_visit_that_the_index_did_not_note_is_found_in_the_transcript(machine, clients, full):
    machine.transcript("s1").human("Go").agent(SECRET, cwd=str(clients))
    machine.hippo("ingest")
    with closing(sqlite3.connect(machine.hippo_home / "history/archive.sqlite")) as db, db:
        db.execute("DELETE FROM mentions WHERE action = 'enter'")
        db.execute("UPDATE bookmarks SET state = json_remove(state, '$.reading', '$.folder')")
    if full:
        machine.hippo("ingest", "--full")
        shutil.rmtree(machine.home / ".claude")
    assert "Hid 1 session" in exclude(machine, clients)


def test_parents_sub_agents_and_forks_go_too(machine, clients):
    def sub_agent(name, parent, cwd):
        machine.transcript(name, cwd).agent("Looked.", sessionId=parent, isSidechain=True)

    machine.transcript("parent").human("Delegate")
    sub_agent("agent-a", "parent", clients)
    sub_agent("agent-b", "parent", machine.project)
    machine.transcript("fork").human("Again").agent("So.", requestSessionId="parent")
    machine.transcript("other").human("Unrelated")
    assert len(ingested(machine)) == 5
    exclude(machine, clients)
    assert listed(machine) == {"other"}


def write_lines(file, *records):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(record) + "\n" for record in records))


@pytest.mark.parametrize("set_first", [True, False])
def test_other_agents_tell_their_folders_in_their_own_ways(machine, clients, set_first):
    (clients / "acme").mkdir()
    said = {"type": "message", "role": "user", "content": [{"text": "Hello"}]}
    for name, folder in (("in", clients / "acme"), ("out", machine.project)):
        write_lines(
            machine.home / f".codex/sessions/rollout-2026-03-14T09-00-00-{name}.jsonl",
            {"type": "session_meta", "payload": {"id": name, "cwd": str(machine.project)}},
            {"type": "response_item", "payload": said},
            {"type": "turn_context", "payload": {"cwd": str(folder)}},
            {"type": "response_item", "payload": said},
        )
        digest = sha256(bytes(folder)).hexdigest()
        write_lines(
            machine.home / f".gemini/tmp/{digest}/chats/session-2026-03-14T09-00-{name}.jsonl",
            {"sessionId": name, "projectHash": digest},
            {"id": f"{name}-1", "type": "user", "content": "Hello"},
        )
    if not set_first:
        assert len(ingested(machine)) == 4
    exclude(machine, clients)
    assert ingested(machine) == {"codex-out", "gemini-out"}


def test_a_hook_keeps_nothing_from_an_excluded_folder(shop, clients):
    exclude(shop, shop.project / "private", clients)
    fail(shop, "inside", shop.project / "private")
    fail(shop, "inside", shop.project)
    fail(shop, "reaching", shop.project, "cat ~/clients/ledger.csv")
    assert SECRET.encode() not in stored(shop)
    fail(shop, "outside", shop.project)
    assert SECRET in shop.hippo("memories").stdout


def test_an_error_of_a_session_that_is_still_running_is_hidden(shop):
    shop.transcript("s1", shop.project / "private").human("Export it")
    fail(shop, "s1", shop.project / "private")
    exclude(shop, shop.project / "private")
    assert SECRET not in shop.hippo("memories").stdout


@pytest.mark.parametrize(
    "spelling",
    ["~/CAFÉ", unicodedata.normalize("NFD", "~/Café"), "~/Café/", "~/link", "~/x/../Café", "Café"],
)
def test_any_spelling_of_the_folder_holds_also_after_a_move(machine, spelling):
    (folder := machine.home / "Café").mkdir()
    (machine.home / "link").symlink_to(folder)
    machine.transcript("before", folder / "2026").human("One")
    machine.transcript("sibling", machine.home / "Café-public").human("Two")
    machine.hippo("ingest")
    (machine.hippo_home / "config.toml").touch()
    exclude_in_an_editor(machine, spelling)
    assert listed(machine) == {"sibling"}
    machine.transcript("after", folder.rename(machine.root / "moved") / "2026").human("Three")
    assert ingested(machine) == {"sibling"}


def test_the_setting_may_follow_a_move_and_the_old_path_stays_excluded(machine, clients):
    machine.transcript("s1", clients).human("One")
    machine.hippo("ingest")
    exclude(machine, clients)
    exclude(machine, clients.rename(machine.root / "customers"))
    machine.transcript("s2", clients).human("Copied in later")
    assert ingested(machine) == set()


def test_a_move_to_another_disk_is_followed_but_a_namesake_is_not(machine, clients):
    exclude(machine, clients)
    shutil.copytree(clients, machine.root / "disk/clients")
    shutil.rmtree(clients)
    # On most file systems the first of these gets the deleted folder's number.
    for id, folder in (("new", "fresh"), ("namesake", "app/clients"), ("moved", "disk/clients")):
        (machine.root / folder).mkdir(parents=True, exist_ok=True)
        machine.transcript(id, machine.root / folder).human("Hello")
    assert ingested(machine) == {"new", "namesake"}


def test_a_worktree_counts_also_once_it_is_removed(machine):
    tree = machine.root / "tree"
    machine.git("init", "-q")
    machine.git("commit", "-q", "--allow-empty", "-m", "Start")
    machine.git("worktree", "add", "-q", tree)
    machine.transcript("s1", tree).human("One")
    machine.hippo("ingest")
    machine.git("worktree", "remove", tree)
    exclude(machine, machine.project)
    machine.git("worktree", "add", "-q", machine.root / "second")
    machine.transcript("s2", machine.home).human("Two").read(machine.root / "second/a.py", "x")
    assert ingested(machine) == set()


def test_restoring_an_older_backup_keeps_the_setting(shop, private):
    shop.hippo("backup", shop.root / "old.zip")
    exclude(shop, private)
    shop.hippo("restore", shop.root / "old.zip", "--replace")
    assert SECRET not in shop.read("notes/Session log.md")
    assert SECRET.lower() not in all_that_is_shown(shop)
    assert listed(shop) == {"s2"}


@pytest.mark.parametrize("entry", ["~/clients", "absolute"])
@pytest.mark.parametrize("moved", ["", "clients", "clients/acme"])
def test_it_holds_on_a_new_machine(machine, clients, entry, moved):
    machine.transcript("old", clients / "acme").human("One")
    machine.transcript("kept").human("Two")
    machine.hippo("ingest")
    exclude(machine, clients if entry == "absolute" else entry)
    machine.hippo("backup", machine.root / "saved.zip")
    new = Machine(machine.root / "new")
    place = new.root / "elsewhere" if moved else new.home / "clients"
    options = ["--moved", machine.home / moved, place] if moved else []
    new.hippo("restore", machine.root / "saved.zip", *options)
    assert listed(new) == {"kept"}
    new.transcript("copied", clients / "acme").human("Three")
    new.transcript("fresh", place).human("Four")
    assert ingested(new) == {"kept"}


def test_a_folder_below_a_new_home_stands_for_the_one_below_the_old(machine, clients):
    machine.transcript("old", clients).human("One")
    machine.transcript("kept", machine.home / "blog").human("Two")
    machine.hippo("ingest")
    machine.hippo("backup", machine.root / "saved.zip")
    new = Machine(machine.root / "new")
    exclude(new, "~/clients")
    new.hippo("restore", machine.root / "saved.zip", "--replace")
    assert listed(new) == {"kept"}


def test_a_home_that_cannot_be_written_still_hides(machine, clients):
    machine.transcript("s1", clients).human("One")
    machine.hippo("ingest")
    shutil.rmtree(machine.hippo_home / "locks", ignore_errors=True)
    (machine.hippo_home / "locks").touch()
    (machine.hippo_home / "config.toml").touch()
    exclude_in_an_editor(machine, clients)
    assert listed(machine) == set()
