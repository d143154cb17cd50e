"""The window, the caps, failures, and the ways to run a dream."""

import sys
from datetime import UTC, datetime, timedelta

import pytest

from hippo_core.app import Hippo
from hippo_core.sessions import SessionRecord, save_record
from support.dreaming import (
    PAYMENTS,
    append,
    asked,
    block,
    cite,
    configure,
    dream,
    files,
    last_success,
    prompts,
    proposes,
    replace,
    reviews,
    rows,
    script,
    share,
    statuses,
    work,
)


def sessions_shown(model, pass_="consolidate"):
    return [[row["id"] for row in rows(prompt, "sessions")] for prompt in prompts(model, pass_)]


def work_on_notes(shop, names):
    for name in names:
        shop.write(f"notes/{name}.md", f"# {name}\n\nRetries: 3 attempts.\n")
        work(shop, name, f"notes/{name}.md")


def test_the_window_opens_a_day_back_and_then_at_the_last_success(shop):
    work(shop, "old", start="2026-03-12T09:00:00Z")
    session = work(shop)
    model = script(shop)
    assert dream(shop)["since"] == "2026-03-13T12:00:00Z"
    session.at("2026-03-14T15:00:00Z").human("Amounts are euros.")
    assert dream(shop, hours_later=24)["since"] == "2026-03-14T12:00:00Z"
    turns = rows(prompts(model, "consolidate")[-1], "turns")
    assert [turn["text"] for turn in turns] == ["Amounts are euros."]
    assert dream(shop, hours_later=25)["calls"] == 0
    assert dream(shop, "--since", "7d", hours_later=25)["sessions"] == 2
    assert dream(shop, "--since", "7d", hours_later=25)["calls"] == 0
    assert sessions_shown(model) == [["s1"], ["s1"], ["old", "s1"]]


def test_one_pass_that_looks_back_sees_finished_sessions_again_once(shop):
    work(shop)
    model = script(shop)
    dream(shop)
    for _ in range(2):
        dream(shop, "--since", "7d", "--pass", "verify")
    assert sessions_shown(model, "verify") == [["s1"], ["s1"]]


@pytest.mark.parametrize("hours", [-24 * 400, 24 * 400])
@pytest.mark.parametrize("is_first", [True, False])
def test_a_run_with_a_wrong_clock_skips_nothing(shop, hours, is_first):
    model = script(shop)
    if not is_first:
        dream(shop, hours_later=-24)
    work(shop, "before")
    dream(shop, hours_later=hours)
    work(shop, "after")
    assert dream(shop)["backlog"] == 0
    assert sorted(id for ids in sessions_shown(model) for id in ids) == ["after", "before"]


def test_turns_from_the_future_are_named_and_wait(shop):
    work(shop).at("2026-03-15T09:00:00Z").human("Amounts are euros.")
    model = script(shop)
    assert "1 session are dated after now" in shop.hippo("dream").stdout
    assert "euros" not in block(prompts(model, "consolidate")[0], "turns")
    dream(shop, hours_later=24)
    assert "euros" in block(prompts(model, "consolidate")[1], "turns")


def test_turns_that_arrive_after_the_window_has_passed_are_dreamt_on_once(shop):
    work(shop, "backlog", start="2026-03-01T09:00:00Z")
    half_copied = work(shop, "half")
    model = script(shop)
    dream(shop)
    work(shop, "laptop", start="2026-01-05T09:00:00Z")
    half_copied.human("Amounts are euros.")
    assert dream(shop, "--since", "1h", hours_later=24)["calls"] == 0
    dream(shop, hours_later=24)
    assert [sorted(ids) for ids in sessions_shown(model)] == [["half"], ["half", "laptop"]]
    texts = [turn["text"] for turn in rows(prompts(model, "consolidate")[-1], "turns")]
    assert "Amounts are euros." in texts and texts.count("Done.") == 1
    shop.hippo("ingest", "--full")
    assert dream(shop, hours_later=48)["calls"] == 0


def test_a_later_since_skips_nothing_for_good(shop):
    work(shop, "early", start="2026-03-14T01:00:00Z")
    work(shop, "late", start="2026-03-14T11:00:00Z")
    model = script(shop)
    dream(shop, "--since", "2h")
    dream(shop, hours_later=48)
    assert sessions_shown(model) == [["late"], ["early"]]


def test_one_pass_or_an_offline_run_neither_moves_nor_widens_the_window(shop):
    work(shop, "old", start="2026-03-10T09:00:00Z")
    work(shop)
    model = script(shop)
    dream(shop, "--offline", "--since", "7d")
    dream(shop, "--pass", "verify", "--since", "7d")
    assert prompts(model, "consolidate") == []
    dream(shop, hours_later=48)
    assert sessions_shown(model, "verify") == [["old", "s1"]]
    assert sessions_shown(model) == [["s1"]]


def test_capped_runs_carry_on_without_paying_twice(shop):
    work_on_notes(shop, "AB")
    share(shop, passes_off=["verify"])
    rules = [
        proposes(
            "consolidate",
            *(append(f"Fact {n}.", note=f"notes/{name}.md", evidence=cite(name)) for n in "123"),
            note=f"notes/{name}.md",
        )
        for name in "AB"
    ]
    model = script(shop, *rules)
    configure(shop, max_model_calls=3)
    output = shop.hippo("dream").stdout
    for text in ("max_model_calls", "A.md: 1 proposal to review", "notes/B.md: 1 session"):
        assert text in output
    assert (len(model.calls), last_success(shop)) == (3, None)
    assert [dream(shop, hours_later=24 * day)["calls"] for day in (1, 2)] == [3, 2]
    assert (sessions_shown(model), len(reviews(model))) == ([["A"], ["B"]], 6)
    assert last_success(shop) == "2026-03-16T12:00:00Z"
    assert shop.read("notes/B.md").count("Fact") == 3


def test_a_backlog_of_500_sessions_keeps_to_the_cap_and_shrinks(shop):
    workspace, first = Hippo().require_workspace(), datetime(2026, 2, 20, tzinfo=UTC)
    for number in range(500):
        ended, handoff = first + timedelta(hours=number), f"Shipped order {number}."
        record = SessionRecord(f"s{number}", ended=ended, notes_cited=(PAYMENTS,), handoff=handoff)
        save_record(workspace, record)
    model = script(shop)
    configure(shop, max_model_calls=3)
    reports = [dream(shop, "--since", "30d"), dream(shop), dream(shop)]
    assert all(0 < report["calls"] <= 3 for report in reports)
    assert [bool(report["pending"]) for report in reports] == [True, True, False]
    shown = [id for call in sessions_shown(model) for id in call]
    assert shown == [f"s{number}" for number in range(500)]


def test_the_days_tokens_are_shared_by_all_runs(shop):
    work(shop)
    script(shop)
    configure(shop, max_model_tokens=6500)
    assert dream(shop, "--pass", "verify")["calls"] == 1
    capped = dream(shop)
    assert (capped["calls"], capped["status"]) == (0, "ok")
    assert "max_model_tokens" in capped["cap"]
    assert dream(shop, hours_later=24)["pending"] == []


def test_an_unreadable_reply_fails_keeps_the_window_and_is_told_at_the_next_session(shop):
    work(shop)
    script(shop, {"reply": "Not logged in"})
    assert "Not logged in" in shop.hippo("dream", code=2).stderr
    assert shop.read(".hippo/reports/2026-03-14-dream.md").startswith("status: failed\n")
    assert last_success(shop) is None
    warning = shop.hippo("context").stdout.split("\n")[0]
    assert "the last dream failed" in warning and "Not logged in" not in warning
    script(shop, proposes("verify", replace()))
    assert statuses(dream(shop, hours_later=72)) == ["applied"]
    assert "dream failed" not in shop.hippo("context").stdout


def test_notes_that_keep_failing_hold_up_no_other(shop):
    work_on_notes(shop, "ABCDE")
    share(shop, passes_off=["verify"])
    junk = ['{"note": "x"}', '[{"note": "x", "kind": "app', '[{"type": "error"}]', "[1, 2]"]
    rules = [
        {"when": f"path: notes/{name}.md", "reply": reply}
        for name, reply in zip("ABCD", junk, strict=True)
    ]
    good = append(note="notes/E.md", evidence=cite("E"))
    script(shop, *rules, proposes("consolidate", good))
    # Three in a row look like a broken model, so the run stops spending.
    assert dream(shop, code=2)["calls"] == 3
    second = dream(shop, code=2)
    assert statuses(second) == ["applied"]
    assert "notes/D.md" in second["failures"][0]
    assert last_success(shop) is None


def test_a_pass_that_keeps_failing_on_a_note_holds_up_no_other_pass(shop):
    work(shop)
    script(shop, {"when": asked("verify"), "reply": "No."}, proposes("consolidate", append()))
    dream(shop, code=2)
    dream(shop, code=2)
    assert "Refunds" in shop.read(PAYMENTS)


def test_the_first_quota_error_stops_the_run(shop):
    work_on_notes(shop, "AB")
    model = script(shop, {"stderr": "429: usage limit reached", "exit": 1})
    assert len(dream(shop, code=2)["pending"]) == 4
    assert len(model.calls) == 1


def test_a_model_that_hangs_times_out_and_frees_the_lock(shop):
    work(shop)
    script(shop, {"sleep": 60})
    shop.hippo("config", "set", "models.command.timeout", "0.3")
    bare = [f"{name}={shop.env[name]}" for name in ("HOME", "HIPPO_NOW")]
    result = shop.run("env", "-i", *bare, sys.executable, shop.program, "dream", code=2)
    assert "models.command.timeout" in result.stderr
    assert dream(shop, "--offline")["status"] == "ok"


def test_one_dream_at_a_time(shop):
    app = Hippo()
    with app.lock("dream", app.require_workspace()):
        assert "another dream" in shop.hippo("dream", "--offline", code=2).stderr


def test_a_dry_run_writes_only_its_report_and_no_run_replaces_a_real_one(shop):
    work(shop)
    script(shop, proposes("verify", replace()), proposes("consolidate", append()))
    before = files(shop.project)
    output = shop.hippo("dream", "--dry-run").stdout
    assert "2 would apply" in output
    assert "applied" not in output
    after = files(shop.project)
    assert b"+Retries: 5 attempts." in after.pop(".hippo/reports/2026-03-14-dream.md")
    assert after == before

    real = dream(shop)
    assert statuses(real) == ["applied"] * 2
    text = shop.read(real["report"])
    assert dream(shop, "--dry-run")["report"] != real["report"]
    assert shop.read(real["report"]) == text


def test_offline_files_each_paragraph_under_the_notes_it_links_once(shop):
    shop.write("notes/Deploys.md", "# Deploys\n")
    refunds, both = "Refunds in [[Payments]] take\ntwo days.", "[[Deploys]] pause [[payments|it]]."
    both = f"On Fridays {both}"
    handoff = (
        f"All done.\n\n{refunds}\n\n{both}\n\nSee [[Deploys]].\n\nWrite `[[Deploys]]` to link."
    )
    shop.transcript("s1").human("Sum up.").agent(handoff)
    model = script(shop)
    assert statuses(dream(shop, "--offline")) == ["applied"] * 3
    assert shop.read(PAYMENTS).endswith(f"cents.\n\n{refunds}\n\n{both}\n")
    assert shop.read("notes/Deploys.md") == f"# Deploys\n\n{both}\n"
    assert {receipt["reviewer"] for receipt in shop.records("receipts")} == {"verbatim"}
    assert dream(shop, "--offline")["results"] == []
    assert model.calls == []
    dream(shop, "--pass", "consolidate")
    assert refunds in block(prompts(model, "consolidate")[-1], "notes")


@pytest.mark.parametrize(
    ("args", "code", "message"),
    [
        (["--pass", "tidy"], 1, "choose from consolidate, verify"),
        (["--pass", "verify", "--offline"], 2, "--offline"),
        (["--backlog", "--since", "7d"], 2, "--backlog"),
        (["--estimate", "--offline"], 2, "--offline"),
        (["--since", "2031-01-01"], 2, "future"),
    ],
)
def test_a_wrong_request_is_explained_and_writes_nothing(shop, args, code, message):
    before = files(shop.project)
    assert message in shop.hippo("dream", *args, code=code).stderr
    assert files(shop.project) == before
