import pytest

from hippo_facts.entity import Claim, Fact
from hippo_facts.precedence import Rank, decide, decide_secret

EARLY, LATE = "2026-03-01T00:00:00Z", "2026-03-02T00:00:00Z"
REPORTERS = ("human", "boss", "bot")


def rank(reporter):
    if reporter in (None, "human"):
        return Rank.HUMAN
    return Rank.AUTHORITY if reporter.startswith("boss") else Rank.AGENT


def report(stored, by, value="new", at=LATE, threshold=2):
    return decide(stored, Claim(value, by, at, (f"ep-{by}",)), rank, threshold)


def old(status, by):
    return Fact("old", status, by, EARLY, ("ep-0",))


ADDED = ["added new canon human", "added new canon boss", "added new rumor bot"]
TABLE = {
    "nothing": (lambda _: None, ADDED),
    "retconned": (lambda _: old("retconned", None), ADDED),
    "disputed": (
        lambda _: old("disputed", "bot2"),
        ["resolved new canon human", "disputed old disputed bot2", "disputed old disputed bot2"],
    ),
    "same value": (
        lambda _: Fact("NÉW.", "rumor", "bot2", EARLY),
        ["confirmed NÉW. canon human", "confirmed NÉW. canon boss", "confirmed NÉW. canon bot2"],
    ),
    "same reporter": (
        lambda by: old("rumor", by),
        ["replaced new canon human", "replaced new canon boss", "replaced new rumor bot"],
    ),
    "the human's": (
        lambda _: old("canon", None),
        ["replaced new canon human", "disputed old disputed None", "disputed old disputed None"],
    ),
    "an authority's": (
        lambda _: old("canon", "boss2"),
        ["replaced new canon human", "disputed old disputed boss2", "kept old canon boss2"],
    ),
    "another agent's": (
        lambda _: old("rumor", "bot2"),
        ["replaced new canon human", "replaced new canon boss", "disputed old disputed bot2"],
    ),
}


@pytest.mark.parametrize("reporter", REPORTERS)
@pytest.mark.parametrize("row", TABLE)
def test_each_cell_of_the_table(row, reporter):
    stored, expected = TABLE[row]
    action, fact = report(stored(reporter), reporter)
    assert f"{action} {fact.value} {fact.status} {fact.by}" == expected[REPORTERS.index(reporter)]


def test_only_distinct_reporters_count_towards_canon():
    fact = None
    for by, status in [("a", "rumor"), ("a", "rumor"), ("b", "rumor"), ("c", "canon")]:
        fact = report(fact, by, threshold=3).fact
        assert fact.status == status
    assert (fact.src, fact.seen_by) == (("ep-a", "ep-b", "ep-c"), ())


def test_the_first_reporter_cannot_rewrite_what_an_authority_confirmed():
    confirmed = report(report(None, "bot").fact, "boss").fact
    assert report(report(confirmed, "bot").fact, "bot", "other").action == "kept"


def test_an_older_report_corrects_nothing_and_five_earlier_values_are_kept():
    fact = report(None, "bot").fact
    assert report(fact, "bot", "stale", EARLY).action == "kept"
    assert report(fact, "bot", at=EARLY).fact.at == LATE
    for number in range(7):
        fact = report(fact, "bot", str(number)).fact
    assert [claim.value for claim in fact.was] == list("12345")


@pytest.mark.parametrize("by", REPORTERS)
def test_the_latest_secret_wins_and_drops_plain_values(by):
    stored = old("rumor", "bot2")._replace(was=(Claim("older"),))
    fact = decide_secret(stored, Claim("secret://a/b", by), rank).fact
    assert (fact.by, fact.was, fact.status) == (by, (), "rumor" if by == "bot" else "canon")
