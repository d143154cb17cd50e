"""The schedule's row in `hippo doctor`, which `hippo schedule status` shows too."""

import shutil
from pathlib import Path

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.hookspecs import hippo_warnings
from hippo_core.providers import Check
from hippo_schedule.health import DREAM_FAILED, RETRY, failure, overdue
from hippo_schedule.privacy import access_warning
from hippo_schedule.records import Attempt, Job, Records
from hippo_schedule.schedulers import SCHEDULERS
from hippo_schedule.settings import ScheduleSettings

_AGAIN = "run `hippo schedule install`"


def examine(app: Hippo) -> Check:
    records = Records(app.home)
    try:
        if (job := records.job()) is None:
            return Check("schedule", "ok", "none; `hippo schedule install` adds one")
        runs = records.runs()
        problem = _fault(app, job) or overdue(job, runs)
    except (HippoError, OSError) as error:
        return Check("schedule", "problem", str(error))
    problems = [problem] if problem else []
    if failures := [failure(a, a.workspace) for a in runs.attempts if _still_fails(app, a)]:
        problems += [*failures, f"see {records.log_file}, and {RETRY}"]
    access = access_warning(app, job, runs.attempts)
    if problems:
        return Check("schedule", "problem", "; ".join(filter(None, [*problems, access])))
    settings = ScheduleSettings.of(app)
    if job.minutes != settings.minutes_between_runs:
        return Check("schedule", "warn", f"ingest_interval_minutes has changed; {_AGAIN}")
    if access:
        return Check("schedule", "warn", access)
    dream = f"dreams at {settings.dream_at}" if job.dream else "no dreams"
    ran = f"last ran {clock.local_time(runs.last)}" if runs.last else "no run yet"
    return Check("schedule", "ok", f"{job.scheduler}, every {job.minutes} min, {dream}; {ran}")


def _fault(app: Hippo, job: Job) -> str | None:
    scheduler = SCHEDULERS[job.scheduler](app.home)
    if not shutil.which(job.program[0]):
        return f"the job runs {job.program[0]}, which is gone; {_AGAIN}"
    if not scheduler.holds(job):
        return f"the job in {scheduler.place} is missing, edited or switched off; {_AGAIN}"
    return None


def _still_fails(app: Hippo, attempt: Attempt) -> bool:
    if not (attempt.error or "").startswith(DREAM_FAILED):
        return bool(attempt.error)
    # A dream by hand may have succeeded since.
    try:
        workspace = app.open_workspace(Path(attempt.workspace))
        return any(w.plugin == "dream" for w in app.plugins.answers(hippo_warnings, app, workspace))
    except (HippoError, OSError):
        return True
