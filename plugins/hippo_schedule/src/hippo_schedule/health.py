"""Whether the schedule needs a person. Every session's start asks, so it only reads two files."""

import time
from datetime import timedelta

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.workspace import Workspace
from hippo_schedule.records import MACHINE, Attempt, Job, Records, Runs

RETRY = "once that is mended, run `hippo schedule run --retry`"
KNOWN_TO_DREAM = "dream failed: "
"""Starts the failures that a dream records and reports itself, until one succeeds."""

# Longer than any step may take; and longer than a weekend with the lid shut.
_SILENCE_AWAKE = timedelta(hours=3)
_SILENCE = timedelta(days=3)


def opening_lines(app: Hippo, workspace: Workspace) -> list[str]:
    records = Records(app.home)
    try:
        if (job := records.job()) is None:
            return []
        runs = records.runs()
    except HippoError as error:
        return [f"Warning from hippo: {error}."]
    failures = [
        f"{failure(MACHINE, step, attempt)}; {RETRY}"
        for (root, step), attempt in runs.attempts.items()
        if root in (MACHINE, str(workspace.root))
        and attempt.error
        and not attempt.error.startswith(KNOWN_TO_DREAM)
    ]
    # One line at most, since it comes out of the session's budget.
    trouble = silence(job, runs) or next(iter(failures), None)
    return [f"Warning from hippo: {trouble}."] if trouble else []


def dreams_off(app: Hippo) -> list[str]:
    try:
        job = Records(app.home).job()
    except HippoError:
        return []  # `opening_lines` reports it.
    return ["the schedule was installed with --no-dream"] if job and not job.dream else []


def failure(root: str, step: str, attempt: Attempt) -> str:
    cause = (attempt.error or "").removeprefix(KNOWN_TO_DREAM).rstrip(".")
    return f"the scheduled {step} failed{f' in {root}' if root else ''} ({cause})"


def silence(job: Job, runs: Runs) -> str | None:
    installed = clock.parse_time(job.installed)
    last = clock.parse_time(runs.last) if runs.last else installed
    quiet, running = clock.now() - max(last, installed), time.monotonic()
    # That clock stands still while the machine sleeps, and starts again from zero at boot.
    awake = timedelta(seconds=running - runs.awake if running >= runs.awake else running)
    if quiet <= _SILENCE and min(quiet, awake) <= _SILENCE_AWAKE:
        return None
    when = "last ran" if runs.last else "has never run, though it was installed"
    return (
        f"the schedule {when} {clock.age(last)}; "
        f"check that {job.scheduler} is running, and run `hippo schedule install`"
    )
