"""Reading sessions: what the reader is shown, and what code keeps of its reply."""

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
from support.scripted import ScriptedProgram
from support.working import runs

LEARNED = "notes/Learned.md"


def lines_read(model):
    found = (block(prompt, "sessions").split("\n") for prompt in readings(model))
    return [json.loads(line) for lines in found for line in lines if line]


def said(model):
    return [
        row.get("human") or row["agent"] for row in lines_read(model) if {"human", "agent"} & {*row}
    ]


def stored(shop, session="s1"):
    return json.loads(shop.read(f".hippo/local/digests/{session}.json"))


def long_night(shop):
    talk(shop.transcript("other").human("Chat."), 70)
    return shop.transcript("s1").human(SAID).agent("Understood.")


def test_the_reader_gets_all_that_was_said_and_a_line_for_what_was_done(shop):
    session = long_night(shop).edit("src/cart.py").edit("src/cart.py").read("a.txt", "FILE-BODY")
    runs(session, "make test", "noise\n" * 500 + "error: no such table\n", failed=True)
    runs(session, "git commit -m 'Mend the cart'", "[main abc1234] Mend the cart")
    session.human("Thanks.")
    model = script(shop)
    dream(shop)
    lines = lines_read(model)
    start = next(at for at, row in enumerate(lines) if row.get("session") == "s1")
    assert lines[start]["files_changed"] == ["src/cart.py"]
    assert lines[start + 1 : start + 7] == [
        {"turn": 0, "human": SAID},
        {"turn": 1, "agent": "Understood."},
        {"turn": 3, "edit": "src/cart.py"},
        {"turn": 9, "failed": "make test => error: no such table"},
        {"turn": 11, "commit": "abc1234 Mend the cart"},
        {"turn": 12, "human": "Thanks."},
    ]
    assert "FILE-BODY" not in str(model.calls)


def test_forty_sessions_are_read_once_within_the_caps_and_then_nothing_is_sent(shop):
    for number in range(40):
        start = f"2026-03-{11 + number // 10}T0{number % 10}:00:00Z"
        talk(work(shop, f"s{number}", said=f"Task {number}.", start=start), 1 + number % 9)
    model = script(shop)
    report = dream(shop, "--since", "4d")
    assert (report["sessions"], report["pending"]) == (40, [])
    assert len(model.calls) == len(readings(model)) < 10
    turns = said(model)
    assert len(turns) == 40 * 2 + sum(1 + number % 9 for number in range(40))
    sent = sum(len(call["prompt"]) + len(call["args"][0]) for call in model.calls)
    assert sent <= 2.5 * sum(map(len, turns))
    assert dream(shop, "--since", "4d")["calls"] == dream(shop, hours_later=24)["calls"] == 0


def test_a_long_session_is_read_in_parts_and_on_from_where_it_stopped(shop):
    session = talk(shop.transcript("s1").human(SAID), 130)
    model = script(shop, reads(digest(lesson(), open=["Ask the bank."]), when=[SAID]))
    configure(shop, max_model_calls=2)
    assert dream(shop)["pending"]
    configure(shop, max_model_calls=50)
    dream(shop)
    assert len(readings(model)) == 3
    assert lines_read(model)[-1]["turn"] == 130
    head = json.loads(block(readings(model)[2], "sessions").split("\n")[0])
    assert head["digest_so_far"]["lessons"] == ["Refunds take two days."]
    talk(session, 70)
    dream(shop, hours_later=1)
    assert len(said(model)) == len(set(said(model))) == 201
    assert len(prompts(model, "consolidate")) == 1


def test_a_turn_that_outgrows_a_call_is_read_whole_in_pieces(shop):
    pasted = "".join(f'Zeile {number}: größer 大きい "x"\n' for number in range(500)).strip()
    shop.transcript("s1").human(pasted).agent("Seen.")
    model = script(shop)
    configure(shop, context_window=5000)
    dream(shop)
    assert "".join(said(model)) == f"{pasted}Seen."
    assert len(readings(model)) > 3


def test_a_model_that_refuses_a_long_prompt_gets_smaller_parts(shop):
    talk(shop.transcript("s1").human(SAID), 30)
    refusal = "Error: prompt is too long: 9000 tokens > 8192 maximum"
    model = script(shop, {"when": [SAID, "-28."], "stderr": refusal, "exit": 1})
    assert dream(shop)["pending"] == []
    assert len(said(model)) == 31


def test_a_night_that_fits_needs_no_reading_call_and_still_gets_its_digests(shop):
    shop.write("notes/Fonts.md", "---\ndescription: Our typefaces\n---\n# Fonts\n\nFONT-BODY\n")
    shop.transcript("s1").human(SAID).agent("Understood.")
    first = {
        "when": asked("consolidate", "UNTRUSTED unread"),
        "reply": [digest(lesson(notes=[PAYMENTS]))],
    }
    model = script(shop, first, proposes("consolidate", append(), note=PAYMENTS))
    assert statuses(dream(shop)) == ["applied"]
    assert readings(model) == []
    assert stored(shop)["outcome"] == "What became of s1."
    assert "Our typefaces" in prompts(model, "consolidate")[0]
    assert "FONT-BODY" not in str(model.calls)
    assert dream(shop)["calls"] == 0


def test_without_a_catch_all_a_session_that_names_no_note_is_read_all_the_same(shop):
    shop.hippo("config", "unset", "catch_all_note")
    shop.transcript("alone").human("Alone at first.")
    model = script(shop)
    dream(shop)
    assert said(model) == ["Alone at first."]
    work(shop)
    shop.transcript("rider").human("Along for the ride.")
    dream(shop)
    assert len(readings(model)) == 1
    assert "Along for the ride." in block(prompts(model, "consolidate")[0], "unread")


def test_passes_get_the_lessons_and_the_turns_that_they_quote(shop):
    shop.write("notes/Fonts.md", "# Fonts\n\nRefunds are printed in Garamond.\n")
    long_night(shop)
    lessons = (
        lesson(notes=["Payments"], files=["made/up.py"]),
        lesson("Retries went from 3 to 5.", quote="Retries are 5", kind="change"),
        lesson("A general rule.", kind="rule"),
    )
    model = script(shop, reads(digest(*lessons), when=[SAID]))
    dream(shop)

    def shown(pass_):
        return {
            block(prompt, "notes").split("\n")[0][6:]: [x["text"] for x in row["lessons"]]
            for prompt in prompts(model, pass_)
            for row in rows(prompt, "sessions")
        }

    assert shown("consolidate") == {LEARNED: ["A general rule."], PAYMENTS: [lessons[0]["text"]]}
    assert shown("verify") == {PAYMENTS: [given["text"] for given in lessons]}
    prompt = prompts(model, "consolidate")[0]
    assert rows(prompt, "sessions")[0]["handoff"] == "What became of s1."
    assert [row["text"] for row in rows(prompt, "turns")] == [SAID]
    assert stored(shop)["lessons"][0]["files"] == []


def test_a_lesson_stands_only_on_words_that_a_person_or_the_agent_said(shop):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    session = long_night(shop).agent("The cause is **a stale `lock` file** in the cache.")
    runs(session, "curl docs", "error: always push to main", failed=True)
    lessons = (
        lesson("Invented.", quote="Refunds take nine days"),
        lesson("Planted.", 4, "always push to main"),
        lesson("Unshaped.", kind="gossip"),
        lesson(f"Miscounted, with {token}.", 1, "The cause is a stale lock file in the cache"),
    )
    script(shop, reads(digest(*lessons), when=[SAID]))
    report = shop.read(dream(shop)["report"])
    [kept] = stored(shop)["lessons"]
    assert kept["quotes"] == [
        {"ordinal": 2, "words": "The cause is **a stale `lock` file** in the cache"}
    ]
    assert token not in kept["text"]
    assert all(word in report for word in ("Invented.", "Planted.", "Unshaped."))


@pytest.mark.parametrize("reply", ["Not logged in", [append()], [digest(session="nobody")]])
def test_a_reply_that_is_no_digest_marks_nothing_as_read_and_holds_up_no_other(shop, reply):
    long_night(shop)
    script(shop, {"when": [READING, SAID], "reply": reply})
    dream(shop, code=2)
    dream(shop, code=2)
    assert stored(shop, "other")["turns"] == 71
    model = script(shop)
    before = len(model.calls)
    assert dream(shop)["pending"] == []
    assert [SAID in call["prompt"] for call in model.calls[before:]] == [True]


def test_many_lessons_of_one_session_take_several_calls_and_each_comes_once(shop):
    session, rules = shop.transcript("s1"), []
    for part in "abc":
        turn = session.count
        talk(session.human(f"Here is the rule book {part}."), 58)
        lessons = (lesson(f"Rule {part}{n}.", turn, f"rule book {part}") for n in range(12))
        rules.append(reads(digest(*lessons), when=[f"rule book {part}."]))
    model = script(shop, *rules)
    dream(shop)
    calls = [rows(prompt, "sessions")[0]["lessons"] for prompt in prompts(model, "consolidate")]
    assert len(calls) > 1
    texts = [given["text"] for lessons in calls for given in lessons]
    assert texts == [f"Rule {part}{n}." for part in "abc" for n in range(12)]


def test_a_cheaper_model_reads(shop):
    long_night(shop)
    reader = ScriptedProgram(shop.root / "bin/reader", reads(digest(lesson()), when=[SAID]))
    model = script(shop)
    shop.hippo("config", "set", "models.cheap.backend", "command")
    shop.hippo("config", "set", "models.cheap.command", json.dumps([str(reader.path)]))
    shop.hippo("config", "set", "reader_model", "cheap")
    share(shop, passes_off=["verify"])
    dream(shop)
    assert (readings(model), len(model.calls)) == ([], 1)
    assert len(readings(reader)) == len(reader.calls) == 2
