import shutil

import pytest

from support.machine import NOW

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


def record(machine, session):
    return {found["id"]: found for found in machine.records("sessions")}[session]


def end(machine, *args, session="s1", **options):
    return machine.hippo("session", "end", "--session", session, *args, **options)


def test_start_and_end_write_one_record(shop):
    shop.hippo("session", "start", "--session", "s1", "--agent", "codex", "--task", "Fix retries")
    later = "2026-03-14T13:00:00Z"
    options = {"stdin": "See [[learned]].\n", "env": {"HIPPO_NOW": later}}
    end(shop, "--note", "notes/Payments.md", "--handoff", "-", **options)
    assert {
        "protocol": "HIPPO_V1",
        "tool": "codex",
        "owner": "dev",
        "task": "Fix retries",
        "started": NOW,
        "ended": later,
        "notes_touched": ["notes/Payments.md"],
        "notes_cited": ["notes/Learned.md"],
        "handoff": "See [[learned]].",
        "derived": False,
    }.items() <= record(shop, "s1").items()


def test_a_note_is_named_by_any_path_or_by_its_name(shop):
    names = ["Payments.md", shop.project / "notes/Learned.md", "start here", "[[Payments]]"]
    end(shop, *(f"--note={name}" for name in names), cwd=shop.project / "notes")
    touched = ["notes/Payments.md", "notes/Learned.md", "notes/START HERE.md"]
    assert record(shop, "s1")["notes_touched"] == touched


def test_a_missing_note_or_link_is_skipped_with_a_warning(shop):
    notes = ("--note", "Gone.md", "--note", "Payments")
    warned = end(shop, *notes, "--handoff", "-", stdin="See [[Paymnets]]").stderr
    assert "Gone.md" in warned
    assert "[[Paymnets]]" in warned
    assert record(shop, "s1")["notes_touched"] == ["notes/Payments.md"]


def test_a_handoff_reads_the_same_however_it_was_saved_and_holds_no_secret(shop):
    shop.write("handoff.txt", f"\ufeff\r\nCafé\r\nUse {TOKEN}\r\n\r\n")
    end(shop, "--handoff", "handoff.txt")
    assert record(shop, "s1")["handoff"].startswith("Café\nUse [redacted:")


@pytest.mark.parametrize(
    ("saved", "message"),
    [("Hi".encode("utf-16"), "UTF-8"), (b"x " * 60_000, "over 100,000")],
    ids=["utf-16", "long"],
)
def test_an_unusable_handoff_is_refused(shop, saved, message):
    assert message in end(shop, "--handoff", shop.write("h.txt", saved), code=1).stderr
    assert shop.records("sessions") == []


def test_a_session_id_cannot_choose_where_its_record_goes(shop):
    end(shop, session="../../notes/x")
    assert [found["id"] for found in shop.records("sessions")] == ["../../notes/x"]
    assert "cannot be a session id" in end(shop, session=" ", code=1).stderr


def test_a_later_declaration_of_notes_withdraws_no_change(shop):
    end(shop, "--no-change", "Only read \udcff")
    assert record(shop, "s1")["no_change"] == "Only read ?"
    end(shop, "--note", "Payments")
    assert record(shop, "s1")["no_change"] is None


def test_ingest_derives_the_record_of_a_session_that_never_ended(shop):
    shop.write("notes/Refunds.md", "Refunds")
    session = shop.transcript("s1").human("Raise the retries")
    session.read("notes/START HERE.md", "# Start here").edit("notes/Payments.md")
    session.edit("notes/Refunds.md", failed=True).edit("README.md")
    session.agent("Working on it.").agent("Five attempts now; see [[Learned]], not `[[Refunds]]`.")
    shop.hippo("ingest")
    assert {
        "tool": "claude-code",
        "task": "Raise the retries",
        "started": "2026-03-14T09:00:01Z",
        "notes_touched": ["notes/Payments.md"],
        "notes_cited": ["notes/Learned.md"],
        "notes_read": ["notes/START HERE.md"],
        "handoff": "Five attempts now; see [[Learned]], not `[[Refunds]]`.",
        "derived": True,
    }.items() <= record(shop, "s1").items()
    session.agent("One more thing.")
    shop.hippo("ingest")
    assert record(shop, "s1")["handoff"] == "One more thing."


def test_the_next_dream_sees_a_session_that_never_ended(shop):
    model = shop.script_model()
    shop.transcript("s1").human("Retries are five now").edit("notes/Payments.md").agent("Done.")
    shop.hippo("dream")
    assert any(
        "notes/Payments.md" in c["prompt"] and "five now" in c["prompt"] for c in model.calls
    )


def test_only_the_workspaces_own_sessions_leave_a_record(shop, worktree):
    other = shop.root / "other/shop"
    shop.transcript("subfolder", shop.project / "api").human("Hello")
    shop.transcript("worktree", worktree).human("Hello").edit("notes/Payments.md")
    shop.transcript("reader", other).human("Hello").read(shop.project / "notes/Payments.md", "x")
    shop.transcript("stranger", other).human("Hello").edit("notes/Payments.md")
    shop.transcript("neighbour", shop.root / "shop-two").human("Hello")
    shop.hippo("ingest", cwd=shop.home)
    assert {found["id"] for found in shop.records("sessions")} == {
        "subfolder",
        "worktree",
        "reader",
    }
    assert record(shop, "worktree")["notes_touched"] == ["notes/Payments.md"]


def test_a_link_in_another_workspace_means_that_workspaces_note(shop):
    (other := shop.root / "other").mkdir()
    shop.hippo("init", cwd=other)
    shop.transcript("s1", other).human("Hello").agent("See [[Learned]].")
    shop.hippo("ingest")
    assert shop.records("sessions") == []
    assert (other / ".hippo/sessions/s1.json").exists()


def test_a_declaration_in_a_worktree_reaches_the_main_workspace(shop, worktree):
    end(shop, "--note", "notes/Payments.md", cwd=worktree)
    assert record(shop, "s1")["notes_touched"] == ["notes/Payments.md"]


def test_what_was_declared_wins(shop):
    end(shop, "--note", "Learned", "--handoff", "-", stdin="My words")
    shop.transcript("s1").human("Raise retries").edit("notes/Payments.md").agent("Its words")
    shop.hippo("ingest", "--full")
    found = record(shop, "s1")
    assert (found["handoff"], found["notes_touched"]) == ("My words", ["notes/Learned.md"])
    assert (found["task"], found["derived"]) == ("Raise retries", False)


def test_declaring_brings_in_a_session_that_ingest_had_passed_over(shop):
    shop.transcript("s1", shop.root / "other").human("Study refunds").agent("They take a week.")
    shop.hippo("ingest")
    end(shop, "--note", "Payments")
    assert record(shop, "s1")["handoff"] == "They take a week."


def test_records_are_still_derived_after_the_index_starts_anew(shop):
    old = [shop.transcript(f"old{number}").human(f"Hello {number}") for number in range(3)]
    shop.hippo("ingest")
    shutil.rmtree(shop.hippo_home / "history")
    for transcript in old:
        transcript.path.unlink()
    shop.transcript("new").human("Hello again")
    shop.hippo("ingest")
    assert record(shop, "new")["task"] == "Hello again"


def test_a_damaged_record_is_named_and_derived_again_once_removed(shop):
    damaged = shop.write(".hippo/sessions/s1.json", "{")
    shop.transcript("s1").human("First")
    shop.transcript("s2").human("Second")
    assert "s1.json is damaged" in shop.hippo("ingest").stderr
    damaged.unlink()
    assert record(shop, "s2")["task"] == "Second"
    shop.hippo("ingest")
    assert record(shop, "s1")["task"] == "First"


def test_the_log_lists_sessions_newest_first_and_is_no_note(shop):
    shop.transcript("early").human("Raise retries").edit("notes/Payments.md").agent("<img src=x>")
    shop.hippo("ingest")
    end(shop, "--handoff", "-", session="late", stdin="Zebras\n# cross here")
    assert "2 sessions" in shop.hippo("log").stdout
    log = shop.read("notes/Session log.md")
    assert log.index("> Zebras\n> # cross here") < log.index("Touched: [[notes/Payments]]")
    assert "<img" not in log
    assert [hit["kind"] for hit in shop.json("recall", "zebras")] == ["handoff"]


def test_the_log_never_replaces_a_persons_file(shop):
    shop.write("notes/Session log.md", "My diary")
    assert "log_path" in shop.hippo("log", code=1).stderr
    assert shop.read("notes/Session log.md") == "My diary"
