"""Two people work, dream, push and pull, with real git and a bare remote."""

from support.dreaming import (
    PAYMENTS,
    append,
    cite,
    configure,
    dream,
    proposes,
    replace,
    script,
    statuses,
    work,
)
from support.teaming import hand_off, share_handoff, sync, team, tracked

REFUNDS, PAYOUTS = "Refunds take two days.", "Payouts run on Fridays."
PERSONAL = ("sessions/", "snapshots/", "reports/", "local/", "dream-state", "Session log")


def a_day_of_work(person, session, lesson):
    work(person, session, said=f"Remember: {lesson}")
    elsewhere = person.root / "blog"
    person.transcript(f"{session}-blog", cwd=elsewhere).human("Fix the feed").agent("Fixed.")
    person.hippo("session", "start", "--session", session, "--task", "A private task")
    hand_off(person, session, "A private handoff about [[Payments]].")
    person.hippo("ingest")
    person.hippo("log")
    script(person, proposes("consolidate", append(lesson, evidence=cite(session, 0, lesson))))
    [result] = dream(person)["results"]
    assert result["status"] == "applied"
    return result["receipts"][0]


def complaints(person):
    return [row for row in person.json("doctor", code=None) if row["status"] != "ok"]


def test_two_people_share_one_brain(shop):
    one, two = team(shop, "One", "Two")
    for person in (one, two):
        (person.home / ".claude").mkdir()
        person.hippo("hooks", "install")
    configure(one, share_evidence=True)
    refunds = a_day_of_work(one, "a1", REFUNDS)
    a_day_of_work(two, "b1", PAYOUTS)
    windows = [person.read(".hippo/dream-state.json") for person in (one, two)]
    sync(one, two, one)

    assert [person.read(".hippo/dream-state.json") for person in (one, two)] == windows
    for person, session in ((one, "a1"), (two, "b1")):
        assert [person.read(PAYMENTS).count(text) for text in (REFUNDS, PAYOUTS)] == [1, 1]
        assert [record["id"] for record in person.records("sessions")] == [session]
        assert len(person.json("sessions")) == 2
        assert not [path for path in tracked(person) if any(part in path for part in PERSONAL)]
        assert complaints(person) == []
    history = one.git("log", "-p", "--format=").stdout
    assert "A private" not in history
    assert "example.com" not in history
    assert {receipt["owner"] for receipt in one.records("receipts")} == {"One", "Two"}

    # Evidence is readable where its owner chose so, and only there.
    shown = two.hippo("why", PAYMENTS).stdout
    assert f'"{REFUNDS}"' in shown
    assert "run by One" in shown
    quotes = {t["text"]: t["evidence"][0]["quote"] for t in one.json("why", PAYMENTS)}
    assert quotes == {REFUNDS: REFUNDS, PAYOUTS: None}

    two.hippo("revert", refunds)
    sync(two, one)
    assert REFUNDS not in one.read(PAYMENTS)
    assert PAYOUTS in one.read(PAYMENTS)

    # A shared handoff is folded in once.
    limit = "[[Payments]] over 900 euros need a second approval."
    dream(two, hours_later=0.5)
    share_handoff(one, "a2", limit)
    sync(one, two)
    assert statuses(dream(two, "--offline", hours_later=1)) == ["applied"]
    sync(two, one)
    assert dream(one, hours_later=2)["calls"] == 0
    assert one.read(PAYMENTS).count(limit) == 1

    # Both correct the same line, which is a conflict.
    for person, number in ((one, 5), (two, 7)):
        said = f"Retries are {number} attempts"
        work(person, f"fix{number}", said=said, start="2026-03-14T15:00:00Z")
        fix = replace(new=f"{number} attempts", evidence=cite(f"fix{number}", 0, said))
        script(person, proposes("verify", fix, note=PAYMENTS))
        assert statuses(dream(person, hours_later=4)) == ["applied"]
    sync(one)
    two.git("add", "-A")
    two.git("commit", "-qm", "Notes")
    assert PAYMENTS in two.git("pull", "--rebase", code=1).stdout
    assert PAYMENTS in str(complaints(two))
    dreamed = two.hippo("dream", "--offline", code=None)
    assert PAYMENTS in dreamed.stdout + dreamed.stderr
