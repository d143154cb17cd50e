"""What was installed, and how its runs went. Every session's start reads these."""

from pathlib import Path
from typing import Any, NamedTuple

from hippo_core import clock
from hippo_core.versioned import VersionedFile

_VERSION = 1

MACHINE = ""
"""In place of a workspace, for the steps that belong to none."""


class Job(NamedTuple):
    scheduler: str
    program: list[str]
    minutes: int
    dream: bool
    environment: dict[str, str]
    installed: str


class Attempt(NamedTuple):
    """The latest try of one step in one workspace."""

    night: str
    """The local date of the last `dream_at` that is dealt with."""
    at: str | None = None
    succeeded: str | None = None
    error: str | None = None


class Runs(NamedTuple):
    attempts: dict[tuple[str, str], Attempt]
    """By workspace and step."""
    last: str | None = None
    awake: float = 0
    """`time.monotonic()` at `last`."""


class Records:
    def __init__(self, home: Path) -> None:
        self.folder = home / "schedule"
        self.job_file = self.folder / "job.json"
        self.runs_file = self.folder / "runs.json"
        self.log_file = self.folder / "run.log"

    def job(self) -> Job | None:
        return _versioned(self.job_file).load(_job)

    def runs(self) -> Runs:
        return _versioned(self.runs_file).load(_runs) or Runs({})

    def save_job(self, job: Job) -> None:
        _versioned(self.job_file).save(**job._asdict())

    def save_runs(self, runs: Runs) -> None:
        _versioned(self.runs_file).save(**runs._asdict() | {"attempts": attempt_rows(runs)})


def attempt_rows(runs: Runs) -> list[dict[str, Any]]:
    return [
        {"workspace": root, "step": step, **attempt._asdict()}
        for (root, step), attempt in runs.attempts.items()
    ]


def _job(values: dict[str, Any]) -> Job:
    job = Job(**values)
    clock.parse_time(job.installed)
    if job.scheduler not in ("launchd", "systemd", "cron") or not isinstance(job.dream, bool):
        raise ValueError
    return job._replace(minutes=int(job.minutes), environment=dict(job.environment))


def _runs(values: dict[str, Any]) -> Runs:
    keyed = {(row.pop("workspace"), row.pop("step")): Attempt(**row) for row in values["attempts"]}
    times = [values["last"], *(t for a in keyed.values() for t in (a.night, a.at, a.succeeded))]
    for time in filter(None, times):
        clock.parse_time(time)
    return Runs(keyed, values["last"], float(values["awake"]))


def _versioned(file: Path) -> VersionedFile:
    return VersionedFile(file, _VERSION, "remove it and run `hippo schedule install`")
