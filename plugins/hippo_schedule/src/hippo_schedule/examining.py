"""The schedule's row in `hippo doctor`, which `hippo schedule status` shows too."""

import shutil
from pathlib import Path

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.hookspecs import hippo_warnings
from hippo_core.providers import Check
from hippo_schedule.health import KNOWN_TO_DREAM, RETRY, failure, silence
from hippo_schedule.nights import LONGEST_TICK
from hippo_schedule.records import Job, Records, Runs
from hippo_schedule.schedulers import SCHEDULERS
from hippo_schedule.settings import ScheduleSettings

_AGAIN = "run `hippo schedule install`"


def examine(app: Hippo) -> Check:
    records = Records(app.home)
    try:
        if (job := records.job()) is None:
            return Check("schedule", "ok", "none; `hippo schedule install` adds one")
        runs = records.runs()
        problems = list(filter(None, [_fault(app, job) or silence(job, runs)]))
    except (HippoError, OSError) as error:
        return Check("schedule", "problem", str(error))
    if failures := _failures(app, runs):
        problems += [*failures, f"see {records.log_file}, and {RETRY}"]
    if problems:
        return Check("schedule", "problem", "; ".join(problems))
    if job.minutes != min(ScheduleSettings.of(app).ingest_interval_minutes, LONGEST_TICK):
        return Check("schedule", "warn", f"ingest_interval_minutes has changed; {_AGAIN}")
    dream = f"dreams at {ScheduleSettings.of(app).dream_at}" if job.dream else "no dreams"
    ran = f"last ran {clock.local_time(clock.parse_time(runs.last))}" if runs.last else "no run yet"
    return Check("schedule", "ok", f"{job.scheduler}, every {job.minutes} min, {dream}; {ran}")


def _fault(app: Hippo, job: Job) -> str | None:
    scheduler = SCHEDULERS[job.scheduler](app.home)
    if not shutil.which(job.program[0]):
        return f"the job runs {job.program[0]}, which is gone; {_AGAIN}"
    if not scheduler.holds(job):
        return f"the job in {scheduler.place} is missing, edited or switched off; {_AGAIN}"
    return None


def _failures(app: Hippo, runs: Runs) -> list[str]:
    return [
        failure(root, step, attempt)
        for (root, step), attempt in runs.attempts.items()
        if attempt.error and not (attempt.error.startswith(KNOWN_TO_DREAM) and _mended(app, root))
    ]


def _mended(app: Hippo, root: str) -> bool:
    """Whether a dream by hand has succeeded since."""
    try:
        warnings = app.plugins.answers(hippo_warnings, app, app.open_workspace(Path(root)))
        return all(warning.plugin != "dream" for warning in warnings)
    except (HippoError, OSError):
        return False
