"""A claim about the code waits until its work is on the default branch."""

import pytest

from support.dreaming import (
    PAYMENTS,
    append,
    asked,
    cite,
    copy_pack,
    digest,
    dream,
    lesson,
    prompts,
    proposes,
    readings,
    reads,
    rows,
    script,
    statuses,
    talk,
)
from support.working import VOUCHERS, begin, commit, writes

LEARNED = "notes/Learned.md"
RULE, CLAIM = "Always round discounts down.", "Vouchers are capped by LARGEST_DISCOUNT_PERCENT."


@pytest.fixture
def session(shop):
    begin(shop)
    return writes(shop.transcript("s1").human(RULE), "src/vouchers.py").agent(CLAIM)


def test_a_lesson_about_the_code_waits_and_a_persons_rule_does_not(shop, session):
    talk(session, 70)
    lessons = lesson(RULE, 0, RULE, kind="rule", needs_landing=True), lesson(CLAIM, 3, CLAIM)
    model = script(shop, reads(digest(*lessons), when=[RULE]))
    assert "has not landed" in shop.hippo("dream").stdout
    assert dream(shop, hours_later=24)["calls"] == 0
    commit(shop, {"src/vouchers.py": VOUCHERS})
    assert dream(shop, hours_later=48)["calls"] == 1
    assert dream(shop, hours_later=72)["calls"] == 0
    shown = [rows(prompt, "sessions")[0] for prompt in prompts(model, "consolidate")]
    assert [(row["landed"], [x["text"] for x in row["lessons"]]) for row in shown] == [
        (False, [RULE]),
        (True, [CLAIM]),
    ]


def test_code_holds_back_such_a_proposal_from_a_night_that_is_shown_whole(shop, session):
    rule = append(RULE, note=LEARNED, evidence=cite(quote=RULE))
    claim = append(CLAIM, note=LEARNED, evidence=cite(ordinal=3, quote=CLAIM))
    script(shop, proposes("consolidate", rule, claim))
    assert sorted(statuses(dream(shop))) == ["applied", "stale"]
    assert CLAIM not in shop.read(LEARNED)
    assert dream(shop, hours_later=24)["calls"] == 0
    commit(shop, {"src/vouchers.py": VOUCHERS})
    dream(shop, hours_later=48)
    assert shop.read(LEARNED).count(RULE) == shop.read(LEARNED).count(CLAIM) == 1


def test_a_packs_claim_comes_back_too_though_no_digest_holds_it(shop, session):
    talk(session, 70)
    copy_pack(shop, "glossary")
    claim = append(CLAIM, note=LEARNED, evidence=cite(ordinal=3, quote=CLAIM))
    script(shop, {"when": asked("glossary", CLAIM), "reply": [claim]})
    assert statuses(dream(shop)) == ["stale"]
    commit(shop, {"src/vouchers.py": VOUCHERS})
    assert statuses(dream(shop, hours_later=24)) == ["applied"]


def test_offline_does_not_file_a_handoff_again_when_its_work_lands(shop, session):
    session.agent(f"{CLAIM} See [[Payments]].")
    assert statuses(dream(shop, "--offline")) == ["applied"]
    commit(shop, {"src/vouchers.py": VOUCHERS})
    assert statuses(dream(shop, "--offline", hours_later=24)) == []


def test_a_claim_that_was_put_off_outlasts_a_digest_that_lacks_it(shop, session):
    claim = append(CLAIM, note=LEARNED, evidence=cite(ordinal=3, quote=CLAIM))
    rule = digest(lesson(RULE, 0, RULE, kind="rule", notes=[PAYMENTS]))
    model = script(
        shop,
        {"when": asked("consolidate", "UNTRUSTED unread"), "reply": [claim, rule]},
        proposes("consolidate", append(RULE, evidence=cite(quote=RULE)), note=PAYMENTS),
        {"when": asked("consolidate", CLAIM), "reply": [claim]},
    )
    assert statuses(dream(shop)) == ["stale", "applied"]
    talk(session, 70)
    dream(shop, hours_later=1)
    assert CLAIM not in shop.read(LEARNED)
    commit(shop, {"src/vouchers.py": VOUCHERS})
    assert statuses(dream(shop, hours_later=24)) == ["applied"]
    assert CLAIM in shop.read(LEARNED)
    assert not any(f'"human": "{RULE}' in prompt for prompt in readings(model))
