"""Whatever the night's size, its sessions' kind or the limits, each is read, and read once."""

import json

import pytest

from support.dreaming import (
    PAYMENTS,
    READING,
    SAID,
    append,
    asked,
    block,
    configure,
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
    share,
    statuses,
    talk,
    work,
)
from support.working import writes


def test_a_session_that_only_read_a_note_gets_its_digest_without_a_catch_all(shop):
    shop.hippo("config", "unset", "catch_all_note")
    shop.transcript("s1").human(SAID).read(PAYMENTS, "Retries: 3 attempts.").agent("Noted.")
    taught = digest(lesson(notes=[PAYMENTS]))
    asked_to_read = {"when": asked("verify", "UNTRUSTED unread"), "reply": [taught]}
    model = script(shop, asked_to_read, proposes("consolidate", append()))
    assert statuses(dream(shop)) == ["applied"]
    assert readings(model) == []
    assert dream(shop)["calls"] == 0


def test_a_pack_that_was_shown_a_session_does_not_stand_in_for_its_reading(shop):
    share(shop, passes_off=["consolidate"])
    copy_pack(shop, "gossip")
    shop.transcript("s1").human(SAID)
    model = script(shop)
    dream(shop)
    assert SAID in prompts(model, "gossip")[0]
    assert [SAID in prompt for prompt in readings(model)] == [True]


def test_what_a_digest_speaks_for_is_not_sent_again_once_the_rest_would_fit(shop):
    talk(shop.transcript("s1").human(SAID), 30)
    talk(shop.transcript("s2").human("Chat."), 27)
    model = script(shop, reads(digest(lesson()), when=[SAID]))
    configure(shop, max_model_calls=1)
    assert "over 0 of 2 sessions" in shop.hippo("dream").stdout
    assert dream(shop)["pending"] == []
    dream(shop, "--since", "7d")
    assert len(prompts(model, "consolidate")) == 2
    assert sum("Step s1-" in call["prompt"] for call in model.calls) == 1


def test_one_session_that_no_model_can_read_soon_holds_up_none_that_shared_its_call(shop):
    for number in range(8):
        talk(shop.transcript(f"s{number}").human(f"Task {number}."), 7)
    talk(shop.transcript("large").human("Chat."), 58)
    script(shop, {"when": [READING, "Task 7."], "reply": "I cannot help with that."})
    dream(shop, code=2)
    assert dream(shop, code=2)["done"] == 7


def test_a_days_tokens_that_hold_no_full_call_get_smaller_ones(shop):
    talk(shop.transcript("s1").human(SAID), 70)
    model = script(shop)
    configure(shop, max_model_tokens=14_000)
    days = [dream(shop, hours_later=24 * day) for day in range(3)]
    assert days[0]["calls"] and days[-1]["pending"] == []
    assert sum(prompt.count('"agent": "Step') for prompt in readings(model)) == 70


def test_a_piece_of_a_turn_keeps_to_the_budget_however_unevenly_it_is_encoded(shop):
    shop.transcript("s1").human("大きい" * 3000 + "plain " * 3000)
    model = script(shop)
    configure(shop, context_window=8000)
    dream(shop)
    assert max(len(block(prompt, "sessions").encode()) for prompt in readings(model)) <= 9000


def test_a_small_window_gives_a_pack_fewer_notes_in_a_call(shop):
    copy_pack(shop, "gossip", per_note=False)
    share(shop, passes_off=["verify", "consolidate"])
    session = shop.transcript("s1").human(SAID)
    for number in range(12):
        session.edit(shop.write(f"notes/N{number}.md", "# Note\n\n" + "Text. " * 150 + "END\n"))
    model = script(shop)
    configure(shop, context_window=8192)
    dream(shop)
    assert sum(block(p, "notes").count("Text. END") for p in prompts(model, "gossip")) == 12


def test_lessons_that_no_note_takes_are_counted_and_can_be_had_later(shop):
    shop.hippo("config", "unset", "catch_all_note")
    shop.transcript("s1").human(SAID)
    learned = "notes/Learned.md"
    script(shop, reads(digest(lesson())), proposes("consolidate", append(note=learned)))
    assert "No note took 1 lesson" in shop.hippo("dream", "--since", "7d").stdout
    shop.hippo("config", "set", "catch_all_note", learned)
    assert statuses(dream(shop, "--pass", "consolidate", "--since", "7d")) == ["applied"]


def test_the_backlog_counts_what_is_left_of_sessions_that_came_after_the_first_dream(shop):
    script(shop)
    dream(shop)
    for number in range(3):
        talk(shop.transcript(f"s{number}", start="2026-03-01T09:00:00Z").human("Chat."), 50)
    configure(shop, max_model_calls=1)
    assert dream(shop, "--backlog")["backlog"] == 2


def test_a_plain_dream_between_two_capped_looks_back_makes_neither_pay_again(shop):
    for number in range(3):
        talk(work(shop, f"s{number}", start=f"2026-03-1{number}T09:00:00Z"), 50)
    model = script(shop, reads(digest(lesson(), session="s0"), when=['"session": "s0"']))
    configure(shop, max_model_calls=4)
    assert dream(shop, "--since", "7d")["pending"]
    assert dream(shop)["pending"] == []
    assert dream(shop, "--since", "7d")["calls"] == 0
    assert len(prompts(model, "consolidate")) == 1


def test_a_clock_that_is_set_back_undoes_no_reading(shop):
    session = work(shop).at("2026-03-14T11:30:00Z").human("Amounts are euros.")
    model = script(shop)
    dream(shop)
    shop.hippo(
        "session", "end", "--session", session.session, "--handoff", "-", stdin="See [[Payments]]."
    )
    dream(shop, hours_later=-2)
    before = len(model.calls)
    dream(shop, hours_later=1)
    assert model.calls[before:] == []


def test_the_reader_is_not_told_of_another_projects_files(shop):
    (blog := shop.root / "blog").mkdir()
    session = writes(shop.transcript("s1", blog).human("Bill them."), "quillfeather.py")
    talk(session.human(SAID).edit(shop.project / PAYMENTS), 70)
    model = script(shop)
    dream(shop)
    assert SAID in readings(model)[0]
    assert "quillfeather" not in str(model.calls)


@pytest.mark.parametrize("kilobytes", [1, 70])
def test_a_reply_that_an_earlier_hippo_left_finishes_no_session(shop, kilobytes):
    talk(work(shop), kilobytes)
    script(shop)
    dream(shop, "--pass", "consolidate")
    marks = json.loads(shop.read(".hippo/dream-state.json"))["finished"]["consolidate"]
    state = {"answers": [{"pass": "consolidate", "marks": marks, "changes": []}]}
    shop.write(".hippo/dream-state.json", json.dumps({"protocol": "HIPPO_V1", **state}))
    for path in ("dreamt.json", "digests/s1.json"):
        (shop.project / ".hippo/local" / path).unlink(missing_ok=True)
    model = script(shop, reads(digest(lesson(notes=[PAYMENTS])), when=[SAID]))
    before = len(prompts(model, "consolidate"))
    dream(shop)
    [prompt] = prompts(model, "consolidate")[before:]
    assert rows(prompt, "turns")[0]["text"] == SAID
