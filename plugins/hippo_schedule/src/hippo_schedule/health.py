"""Whether the schedule needs a person. Every session's start asks, so it only reads two files."""

import time
from datetime import timedelta

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.workspace import Workspace
from hippo_schedule.records import MACHINE, Attempt, Job, Records, Runs

RETRY = "once that is mended, run `hippo schedule run --retry`"
DREAM_FAILED = "dream failed: "
"""Starts the failures that a dream records and reports itself, until one succeeds."""

# Longer than any step may take; and longer than a weekend with the lid shut.
_OVERDUE_AWAKE = timedelta(hours=3)
_OVERDUE = timedelta(days=3)


def opening_lines(app: Hippo, workspace: Workspace) -> list[str]:
    records = Records(app.home)
    try:
        if (job := records.job()) is None:
            return []
        runs = records.runs()
    except HippoError as error:
        return [f"Warning from hippo: {error}."]
    # The cause is whatever the step printed, which is not for an agent to be handed.
    failures = [
        f"the scheduled {attempt.step} failed (`hippo schedule status` has the cause); {RETRY}"
        for attempt in runs.attempts
        if attempt.workspace in (MACHINE, str(workspace.root))
        and attempt.error
        and not attempt.error.startswith(DREAM_FAILED)
    ]
    # One line at most, since it comes out of the session's budget.
    trouble = overdue(job, runs) or next(iter(failures), None)
    return [f"Warning from hippo: {trouble}."] if trouble else []


def dreams_off(app: Hippo) -> list[str]:
    try:
        job = Records(app.home).job()
    except HippoError:
        return []  # `opening_lines` reports it.
    return ["the schedule was installed with --no-dream"] if job and not job.dream else []


def failure(attempt: Attempt, place: str = "") -> str:
    cause = (attempt.error or "").removeprefix(DREAM_FAILED).rstrip(".")
    return f"the scheduled {attempt.step} failed{f' in {place}' if place else ''} ({cause})"


def overdue(job: Job, runs: Runs) -> str | None:
    last = runs.last or job.installed
    quiet, running = clock.now() - max(last, job.installed), time.monotonic()
    # That clock stands still while the machine sleeps, and starts again from zero at boot.
    awake = timedelta(seconds=running - runs.awake if running >= runs.awake else running)
    if quiet <= _OVERDUE and min(quiet, awake) <= _OVERDUE_AWAKE:
        return None
    when = "last ran" if runs.last else "has never run, though it was installed"
    return (
        f"the schedule {when} {clock.age(last)}; "
        f"check that {job.scheduler} is running, and run `hippo schedule install`"
    )
