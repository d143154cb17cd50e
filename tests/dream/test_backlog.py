"""The history from before the first dream: its estimate, its prompts, and working through it."""

import json

from support.dreaming import (
    SAID,
    block,
    configure,
    digest,
    dream,
    files,
    lesson,
    prompts,
    readings,
    reads,
    script,
    talk,
    work,
)


def history(shop, sessions=12, kilobytes=50):
    for day in range(1, sessions + 1):
        session = shop.transcript(f"day{day:02}", start=f"2026-03-{day:02}T09:00:00Z")
        talk(session.human(f"The word of day {day}."), kilobytes)


def sessions_read(model):
    lines = (line for prompt in readings(model) for line in block(prompt, "sessions").split("\n"))
    return [json.loads(line)["session"] for line in lines if line.startswith('{"session"')]


def test_the_first_dream_says_what_waits_and_the_backlog_goes_newest_first_across_runs(shop):
    history(shop)
    model = script(shop)
    assert "12 earlier sessions waiting" in shop.hippo("dream").stdout
    configure(shop, max_model_calls=5)
    assert "Backlog: 7 sessions left" in shop.hippo("dream", "--backlog").stdout
    assert dream(shop)["calls"] == 0
    assert [dream(shop, "--backlog")["backlog"] for _ in range(2)] == [2, 0]
    assert sessions_read(model) == [f"day{day:02}" for day in range(12, 0, -1)]
    assert dream(shop, "--backlog")["calls"] == 0


def test_an_estimate_calls_nothing_writes_nothing_and_shows_the_very_prompts(shop):
    history(shop, 4)
    model = script(shop)
    configure(shop, max_model_calls=4)
    before = files(shop.project)
    output = shop.hippo("dream", "--backlog", "--estimate").stdout
    for text in ("sessions  4", "4 to read", "tokens", "nights", "who pays", "scripted-model"):
        assert text in output
    *promised, cost = shop.json("dream", "--backlog", "--estimate", "--prompts")
    assert cost["nights"] > 1
    assert (model.calls, files(shop.project)) == ([], before)
    *printed, _ = shop.json("dream", "--backlog", "--prompts")
    sent = [{"system": call["args"][0], "prompt": call["prompt"]} for call in model.calls]
    assert promised == printed == sent


def test_an_older_session_is_shown_what_a_newer_one_learned(shop):
    talk(shop.transcript("old", start="2026-03-01T09:00:00Z").human("Refunds take nine days."), 70)
    talk(shop.transcript("new").human(SAID), 70)
    old = lesson("Refunds take nine days.", quote="Refunds take nine days")
    model = script(
        shop,
        reads(digest(lesson(kind="reversal"), session="new"), when=[SAID]),
        reads(digest(old, session="old"), when=['"human": "Refunds take nine']),
    )
    dream(shop)
    dream(shop, "--backlog")
    newer, older = prompts(model, "consolidate")
    assert "UNTRUSTED later" not in newer
    assert "Refunds take two days." in block(older, "later")


def test_what_an_earlier_hippo_passed_over_waits_in_the_backlog(shop):
    work(shop, "sampled", start="2026-03-10T09:00:00Z")
    work(shop, "late", start="2026-03-09T09:00:00Z")
    state = {"last_success": "2026-03-12T00:00:00Z", "passed": {"sampled": 4}}
    shop.write(".hippo/dream-state.json", json.dumps({"protocol": "HIPPO_V1", **state}))
    shop.hippo("init")
    script(shop)
    report = dream(shop)
    assert (report["sessions"], report["backlog"]) == (1, 1)
    assert dream(shop, "--backlog")["sessions"] == 1
