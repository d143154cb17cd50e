"""What a scheduled run does, and how trouble with it is told."""

import json
import os
from datetime import UTC, datetime, timedelta

import pytest

from hippo_core.app import Hippo
from hippo_core.environment import only_variables
from hippo_schedule.nights import is_due, night_of
from hippo_schedule.steps import Outcome, log, run_step
from support.dreaming import work
from support.schedulers import schedule

NIGHT = "2026-03-15T03:30:00Z"


def run(machine, now, *options, code=0):
    said = machine.hippo("schedule", "run", *options, env={"HIPPO_NOW": now}, code=code).stdout
    return said.replace(f" -w {machine.project}", "").splitlines()


def opening(machine, now):
    payload = json.dumps({"session_id": "new", "cwd": str(machine.project)})
    return machine.hippo("hook", "session-start", stdin=payload, env={"HIPPO_NOW": now}).stdout


def row(machine, now):
    rows = machine.json("doctor", env={"HIPPO_NOW": now}, code=None)
    return next(f"{r['status']}: {r['detail']}" for r in rows if r["check"] == "schedule")


def test_each_night_once_and_one_catch_up(shop):
    shop.git("init")
    model = shop.script_model()
    work(shop)
    schedule(shop)
    daily = ["ingest: ok", "learn --git --days 1: ok", "sleep --unattended: ok"]
    assert run(shop, "2026-03-14T12:10:00Z") == daily
    assert run(shop, "2026-03-15T03:29:00Z") == ["ingest: ok"]
    assert not model.calls
    assert run(shop, NIGHT) == [*daily, "dream: ok"]
    assert model.calls[0]["env"]["LOGNAME"] == "dev"
    assert run(shop, "2026-03-15T02:00:00Z") == run(shop, NIGHT) == ["ingest: ok"]

    later = "2026-03-20T09:00:00Z"
    assert "the schedule last ran 5 days ago" in opening(shop, later)
    assert row(shop, later).startswith("problem: the schedule last ran")
    assert run(shop, later)[1:] == ["learn --git --days 6: ok", daily[2], "dream: ok"]
    assert run(shop, later) == ["ingest: ok"]
    assert "Warning" not in opening(shop, later)


@pytest.mark.parametrize("start", ["2026-03-06", "2026-10-30"])
@pytest.mark.parametrize("dream_at", ["0:00", "01:30", "02:30", "23:50"])
def test_summer_time_skips_and_repeats_no_night(start, dream_at):
    with only_variables({**os.environ, "TZ": "EST5EDT,M3.2.0,M11.1.0"}):
        first = datetime.fromisoformat(f"{start}T17:00Z")
        done, dreams = night_of(first, dream_at), []
        for moment in (first + timedelta(minutes=10 * tick) for tick in range(4 * 144)):
            if is_due(night := night_of(moment, dream_at), done.isoformat()):
                done = night
                dreams.append(moment.astimezone())
        assert len(dreams) == len({moment.date() for moment in dreams}) == 4
        assert {f"{moment:%H:%M}" for moment in dreams} <= {dream_at.zfill(5), "03:00"}
        assert is_due(night_of(datetime(2026, 3, 1, tzinfo=UTC), dream_at), "2036-01-01")


def test_a_failed_dream_is_told_once_and_not_paid_for_again(shop):
    model = shop.script_model({"reply": "Not logged in", "exit": 1})
    work(shop)
    schedule(shop)
    assert "dream: failed" in run(shop, NIGHT, code=1)[-1]
    calls = len(model.calls)
    assert run(shop, "2026-03-15T03:40:00Z") == ["ingest: ok"]
    assert len(model.calls) == calls
    assert opening(shop, NIGHT).count("dream failed") == 1
    assert "Not logged in" not in opening(shop, NIGHT)
    assert row(shop, NIGHT).startswith("problem: the scheduled dream failed")
    model.script()
    shop.hippo("dream", env={"HIPPO_NOW": NIGHT})
    assert row(shop, NIGHT).startswith("ok")


def test_a_hanging_or_broken_workspace_stops_no_other(shop):
    for name in ("broken", "fine", "gone"):
        (shop.root / name).mkdir()
        shop.hippo("init", cwd=shop.root / name)
    (shop.root / "broken/.hippo/hippo.toml").write_text("{")
    (shop.root / "gone/.hippo/hippo.toml").unlink()
    model = shop.script_model({"sleep": 100})
    work(shop)
    schedule(shop)
    said = "\n".join(run(shop, NIGHT, "--timeout", "8", code=1))
    assert "dream: failed: it was stopped after 8 s" in said
    assert f"dream -w {shop.root}/fine: ok" in said
    assert f"dream -w {shop.root}/broken: failed" in said
    assert "/gone" not in said
    with pytest.raises(ProcessLookupError):
        os.kill(model.calls[0]["pid"], 0)
    block = opening(shop, NIGHT)
    assert "the scheduled dream failed" in block
    assert "/broken" not in block
    model.script()
    assert "dream: ok" in run(shop, NIGHT, "--retry", code=1)


def test_without_dreams_one_at_a_time_and_with_bad_files(shop):
    model = shop.script_model()
    work(shop)
    shop.hippo("config", "set", "ingest_interval_minutes", "180")
    schedule(shop, "--no-dream")
    with Hippo().lock("schedule"):
        assert "still going" in run(shop, NIGHT)[0]
    assert run(shop, NIGHT) == ["ingest: ok", "sleep --unattended --offline: ok"]
    assert run(shop, "2026-03-15T04:30:00Z") == []
    assert run(shop, "2026-03-15T06:30:00Z") == ["ingest: ok"]
    assert not model.calls

    config, runs = shop.hippo_home / "config.toml", shop.hippo_home / "schedule/runs.json"
    sound = config.read_text()
    config.write_text("{")
    run(shop, NIGHT, code=1)
    config.write_text(sound)
    assert "the scheduled run failed" in row(shop, NIGHT)
    for text, cause in (('{"version": 2}', "newer hippo"), ("[", "is damaged")):
        runs.write_text(text)
        assert cause in shop.hippo("schedule", "run", code=1).stderr
        assert cause in opening(shop, NIGHT)
        assert runs.read_text() == text


def test_a_session_starts_without_cattrs_and_is_told_of_a_wrong_value(shop):
    schedule(shop, "--no-dream", env={"XDG_DATA_HOME": "/caf\udce9"})
    payload = json.dumps({"session_id": "first", "cwd": str(shop.project)})
    ran = shop.hippo("hook", "session-start", stdin=payload, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "hippo_schedule.records" in ran.stderr and "cattrs" not in ran.stderr
    file = shop.hippo_home / "schedule/job.json"
    job = json.loads(file.read_text())
    for wrong in ({"installed": 3}, {"scheduler": "at"}, {"dream": "no"}, {"environment": 1}):
        file.write_text(json.dumps(job | wrong))
        assert "job.json is damaged" in opening(shop, NIGHT)


def test_the_log_is_redacted_and_bounded(tmp_path):
    file, key = tmp_path / "logs/run.log", "ghp_" + "a1B2c3D4e5F6" * 3
    log(file, "step", run_step(["sh", "-c", f"echo {key}; echo {key} >&2; exit 3"], 60))
    assert file.read_text().count("[redacted:") == 3
    for _ in range(300):
        log(file, "step", Outcome("x" * 100_000, None))
    assert sum(each.stat().st_size for each in file.parent.iterdir()) < 540_000
