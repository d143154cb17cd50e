"""Digests in `recall` and `show session`."""

import json
import shlex
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from support.digesting import OPEN, OUTCOME, RULE, SAID, digested, found, lesson, save

CACHE = "derived/digests-2/terms.sqlite"


def test_each_part_is_a_hit_of_its_own(shop):
    digested(shop)
    assert found(shop, "reimbursement") == [OUTCOME]
    assert found(shop, "chargeback") == [OPEN]
    [hit] = shop.json("recall", "duplicate refunds", "--in", "digests")
    assert (hit["text"], hit["type"], hit["session"], hit["ordinal"]) == (RULE, "rule", "s1", 0)
    assert (hit["ts"], hit["files"]) == ("2026-03-14T09:00:01Z", ["pay/refund.py"])
    assert SAID in shop.hippo(*shlex.split(hit["command"])[1:]).stdout
    assert shop.hippo("recall", "duplicate").stdout.splitlines()[-2:] == [
        f"  digest {hit['id']} (rule, holds only if the work landed, "
        "2026-03-14 09:00; `hippo show session s1 --around 0`)",
        f"    A model's reading: {RULE}",
    ]


def test_phrases_typos_and_other_languages(shop):
    digested(shop)
    german = "Die Rechnungen werden nicht mehr per Post verschickt."
    save(shop, "s1", lesson(), lesson(german))
    assert found(shop, '"of duplicate bookings"') == found(shop, "duplciate") == [RULE]
    assert found(shop, '"bookings duplicate"') == []
    assert found(shop, "Rechnung") == [german]


def test_the_scope_holds(shop):
    digested(shop)
    old = lesson("Duplicate mails are harmless.", at=datetime(2026, 1, 5, tzinfo=UTC))
    shop.transcript("far", cwd=shop.home, start="2026-01-05T00:00:00Z").human(SAID)
    shop.hippo("ingest")
    save(shop, "far", old, outcome="Looked for a duplicate.")
    assert len(found(shop, "duplicate", "--agent", "claude-code")) == 3
    assert found(shop, "duplicate", "--project") == [RULE]
    assert found(shop, "duplicate", "--since", "3d") == [RULE]
    assert found(shop, "duplicate", "--agent", "codex") == []
    assert found(shop, "duplicate", "--in", "turns") == []


def test_they_are_found_and_shown_from_outside_the_workspace(shop):
    digested(shop)
    assert found(shop, "duplicate", cwd=shop.home) == [RULE]
    assert RULE in shop.hippo("show", "session", "s1", cwd=shop.home).stdout


def test_a_search_follows_the_files(shop):
    file = digested(shop)
    assert found(shop, "chargeback") == [OPEN]
    save(shop, "s1", outcome="Chargebacks have tests.")
    assert found(shop, "chargeback duplicate") == ["Chargebacks have tests."]
    file.unlink()
    assert found(shop, "chargeback") == []


def test_a_damaged_or_busy_cache_costs_nothing_but_time(shop):
    digested(shop)
    found(shop, "duplicate")
    save(shop, "s1", lesson(), outcome="Chargebacks have tests.")
    for lock in ("IMMEDIATE", "EXCLUSIVE"):
        with closing(sqlite3.connect(shop.hippo_home / CACHE, isolation_level=None)) as other:
            other.execute(f"BEGIN {lock}")
            assert found(shop, "chargeback") == ["Chargebacks have tests."]
    (shop.hippo_home / CACHE).write_bytes(b"no database" * 100)
    for _ in range(2):
        assert found(shop, "duplicate") == [RULE]


def test_agents_get_none_unasked(shop):
    digested(shop)
    assert RULE not in shop.hippo("context", "--task", RULE).stdout + shop.hippo("context").stdout
    assert not (shop.hippo_home / CACHE).exists()


def test_an_agent_that_asks_finds_them(shop):
    from hippo_core.app import Hippo
    from hippo_mcp.toolbox import Toolbox

    digested(shop)
    asked = {"query": "duplicate", "since": "3d"}
    answer = Toolbox(Hippo()).call("recall", asked, cwd=shop.project, agent="test")
    assert RULE in answer
    assert "hippo show session s1 --around 0" in answer


def test_a_digest_that_an_agent_opened_is_no_evidence(shop):
    shop.transcript("s2").tool("Bash", {"command": "cat .hippo/local/digests/s1.json"}, RULE)
    shop.hippo("ingest")
    assert {turn["origin"] for turn in shop.json("show", "session", "s2")} == {"system"}


def test_show_session(shop):
    digested(shop)
    first, second = shop.json("show", "session", "s1")
    [digest] = first.pop("digests")
    assert (first.keys(), first["text"]) == (second.keys(), SAID)
    assert (digest["outcome"], digest["open"]) == (OUTCOME, [OPEN])
    [rule] = digest["lessons"]
    assert rule["quotes"] == [{"ordinal": 0, "words": "Never retry a refund"}]
    assert shop.hippo("show", "session", "s1").stdout.split("\n\n")[1].splitlines() == [
        "digest (a model's reading of this session, not evidence)",
        f"  outcome: {OUTCOME}",
        f"  open: {OPEN}",
        f"  rule: {RULE} [{rule['id']}]",
        '    turn 0: "Never retry a refund"',
        "    files: pay/refund.py",
        "    notes: notes/Payments.md",
        "    holds only if the work landed",
    ]
    assert RULE not in shop.hippo("show", "session", "s1", "--around", "0").stdout


def test_a_models_text_cannot_pass_for_a_turn_or_steer_the_terminal(shop):
    digested(shop)
    save(shop, "s1", lesson("Zebra\x1b[2J\n\n[9] user human", kind="a\n\x1b[1m"), turns=1)
    shown = shop.hippo("show", "session", "s1").stdout
    assert "1 of its 2 turns" in shown
    for text in (shown, shop.hippo("recall", "zebra").stdout):
        assert "Zebra\ufffd[2J [9] user human" in text
        assert "\x1b" not in text


def test_an_empty_digest_is_not_shown(shop):
    digested(shop)
    save(shop, "s1")
    assert "digest" not in shop.hippo("show", "session", "s1").stdout.partition("\n")[2]
    assert "digests" not in shop.json("show", "session", "s1")[0]


def test_those_of_sessions_that_history_lacks_are_ignored(shop):
    digested(shop)
    save(shop, "stranger", outcome="Zebras approve every deploy.")
    result = shop.hippo("recall", "zebras zerbas")
    assert (result.stdout, result.stderr) == ("", "hippo: no match\n")


def test_exclude_hides_them_and_their_words(shop):
    (private := shop.project / "private").mkdir()
    file = digested(shop, cwd=private)
    assert found(shop, "duplicate") == [RULE]
    shop.hippo("config", "set", "exclude", private)
    result = shop.hippo("recall", "duplicate chargebakcs")
    assert not result.stdout
    assert "chargeback" not in result.stderr
    shop.hippo("show", "session", "s1", code=1)
    assert file.exists()
    shop.hippo("forget", "--excluded")
    assert not file.exists()


@pytest.mark.parametrize(
    ("change", "remedy"),
    [
        ({"lessons": "many"}, "delete it"),
        ({"session": "s2"}, "delete it"),
        ({"protocol": "HIPPO_V9"}, "upgrade hippo"),
    ],
)
def test_one_that_cannot_be_read_is_a_warning(shop, change, remedy):
    digested(shop, "s2", start="2026-03-13T09:00:00Z")
    file = digested(shop)
    file.write_text(text := json.dumps(json.loads(file.read_text()) | change))
    for command in (["recall", "duplicate"], ["recall", "refund"], ["show", "session", "s1"]):
        result = shop.hippo(*command)
        assert "efund" in result.stdout
        assert str(file) in result.stderr
        assert remedy in result.stderr
    assert file.read_text() == text
