"""An archive from the first release is read anew, and keeps what receipts and erasures rely on."""

import sqlite3
from contextlib import closing

import pytest

from support.released_history import HIDDEN, LONG, PRIVATE, SEALED, WRAPPED, thaw_history
from support.rollouts import THREAD
from support.stored_bytes import everything_in


@pytest.fixture
def old(machine):
    thaw_history(machine)
    return machine


def turns(machine, session):
    return machine.json("show", "session", session)


def words_of(machine, session):
    own = (turn for turn in turns(machine, session) if not turn["copied"])
    return [turn["text"] for turn in own if turn["origin"] == "human"]


def test_an_ordinary_ingest_tells_anew_who_said_what(old):
    assert words_of(old, "till") == [WRAPPED]
    assert not old.hippo("ingest").stderr
    said = ["Mend the till.", "Leave the drawer code alone.", "Never wipe the float."]
    assert words_of(old, "till") == said
    [till] = (row for row in old.json("sessions") if row["id"] == "till")
    assert (till["task"], till["commits"]) == (said[0], ["1a2b3c4"])
    assert old.json("recall", "drawer code")[0]["snippet"] == said[1]
    assert old.json("ingest")[0]["turns"] == old.json("ingest", "--full")[0]["turns"] == 0
    assert words_of(old, "till") == said


def test_each_ordinal_keeps_its_words(old):
    before = {row["id"]: turns(old, row["id"]) for row in old.json("sessions")}
    old.hippo("ingest")
    for session in before.keys() - {"spin-off", "echo", f"codex-{THREAD}"}:  # They lose words.
        held = before[session]
        now = turns(old, session)[: len(held)]
        assert [turn["text"] for turn in now] == [turn["text"] for turn in held]
    assert turns(old, "gone") == before["gone"]
    assert "nine pounds" in old.hippo("recall", "lanterns cost").stdout


def test_what_is_found_late_is_shown_in_its_place(old):
    old.hippo("ingest")
    shown = old.hippo("show", "session", "till").stdout
    order = ("Looking at the till", "drawer code", "git commit", "is mended")
    assert sorted(order, key=shown.index) == list(order)
    [late] = (turn["ordinal"] for turn in turns(old, "till") if turn["text"] == "Mend the till.")
    assert "Looking at the till" in old.hippo("show", "session", "till", "--around", late).stdout
    assert "latest request: Never wipe" in old.hippo("resume", "till").stdout


def test_a_forgotten_session_does_not_return_through_its_fork(old):
    old.hippo("ingest")
    old.hippo("ingest", "--full")
    assert "week-1" not in {row["id"] for row in old.json("sessions")}
    assert words_of(old, "spin-off") == ["Plan the month instead."]
    assert PRIVATE not in old.hippo("recall", "surprise party", code=None).stdout
    assert PRIVATE.encode() not in everything_in(old.hippo_home)


def test_nor_through_a_fork_that_is_made_later(old):
    source = old.transcript("week-1").path
    fork = old.transcript("late", start="2026-03-14T12:00:00Z")
    fork.raw(source.read_bytes().replace(b'"sessionId": "week-1"', b'"sessionId": "late"'))
    fork.human("Plan the year.")
    old.hippo("ingest")
    assert {turn["text"] for turn in turns(old, "late")} == {"[forgotten]", "Plan the year."}


def test_a_blank_where_hippo_quoted_a_forgotten_session_makes_no_fork(old):
    with closing(sqlite3.connect(old.hippo_home / "history/archive.sqlite")) as db, db:
        db.execute("UPDATE turns SET text = '[forgotten]' WHERE session = 'echo' AND ordinal = 2")
    old.hippo("ingest")
    assert words_of(old, "echo") == ["Mend the till."]


def test_a_wrapper_far_into_a_prompt_goes_too(old):
    old.hippo("ingest")
    old.hippo("ingest", "--full")
    assert words_of(old, "long") == [f"{LONG}\nMend the till."]
    assert turns(old, "long")[0]["text"] == f"{LONG}\n{WRAPPED}"


def test_an_upgrade_that_stopped_after_adding_a_turn_still_replaces_the_old_one(old):
    old.hippo("ingest")
    said = words_of(old, "till")
    with closing(sqlite3.connect(old.hippo_home / "history/archive.sqlite")) as db, db:
        db.execute("UPDATE turns SET origin = 'human' WHERE session = 'till' AND ordinal = 0")
        db.execute("DELETE FROM bookmarks WHERE key = 'reading' OR key LIKE '%till.jsonl%'")
    old.hippo("ingest")
    assert words_of(old, "till") == said


def test_a_secret_answer_is_erased(old):
    assert HIDDEN.encode() in everything_in(old.hippo_home)
    old.hippo("ingest")
    assert HIDDEN.encode() not in everything_in(old.hippo_home)


def test_a_session_ceases_to_be_its_own_parent(old):
    def own_parents():
        return [row["id"] for row in old.json("sessions") if row["parent"] == row["id"]]

    assert own_parents() == ["agent-a1"]
    old.hippo("ingest")
    assert own_parents() == []


def test_a_sealed_value_stays_out_of_turns_that_are_found_only_now(old):
    old.hippo("ingest")
    old.hippo("ingest", "--full")
    assert "Do not mail [redacted]." in words_of(old, "permit")
    assert "Quote [redacted] on the form." in words_of(old, "other")
    assert SEALED.encode() not in everything_in(old.hippo_home)


def test_a_transcript_that_grew_or_moved_meanwhile_is_stored_once(old):
    log = old.transcript("till", start="2026-03-14T11:00:00Z")
    log.count = 100
    log.human("Now the scales.")
    (log.path.parents[1] / "-moved").mkdir()
    log.path.rename(log.path.parents[1] / "-moved/till.jsonl")
    old.hippo("ingest")
    assert len(said := words_of(old, "till")) == 4
    assert said[-1] == "Now the scales."


def test_turns_without_a_transcript_get_new_terms_too(old):
    old.hippo("ingest")
    with closing(sqlite3.connect(old.hippo_home / "history/archive.sqlite")) as db, db:
        db.execute("UPDATE turns SET text = 'Оцени фонари' WHERE session = 'gone'")
        db.execute("DELETE FROM bookmarks WHERE key = 'reading'")
    old.hippo("ingest")
    assert {hit["session"] for hit in old.json("recall", "фонарями")} == {"gone"}
