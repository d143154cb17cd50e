"""What was installed, and how its runs went.

Every session's start reads these and cannot wait for cattrs, so the fields check their own values.
"""

from datetime import date, datetime
from pathlib import Path
from typing import Any

from attrs import field, frozen
from attrs.converters import optional
from attrs.validators import in_, instance_of

from hippo_core import clock
from hippo_core.records import RecordFile

_VERSION = 1
_REMEDY = "remove it and run `hippo schedule install`"

MACHINE = ""
"""In place of a workspace, for the steps that belong to none."""


def _time(value: datetime | str) -> datetime:
    return value if isinstance(value, datetime) else clock.parse_time(value)


def _date(value: date | str) -> str:
    return date.fromisoformat(str(value)).isoformat()


@frozen
class Job:
    scheduler: str = field(validator=in_(("launchd", "systemd", "cron")))
    program: list[str]
    minutes: int = field(converter=int)
    dream: bool = field(validator=instance_of(bool))
    environment: dict[str, str] = field(validator=instance_of(dict))
    installed: datetime = field(converter=_time)


@frozen
class Attempt:
    """The latest try of one step in one workspace."""

    workspace: str
    step: str
    night: str = field(converter=_date)
    """The local date of the last `dream_at` that is dealt with."""
    at: datetime | None = field(default=None, converter=optional(_time))
    succeeded: datetime | None = field(default=None, converter=optional(_time))
    error: str | None = None

    @property
    def state(self) -> str:
        if self.error:
            return "failed"
        return "ok" if self.succeeded == self.at else "started"


def _attempts(values: list[Any]) -> list[Attempt]:
    return [each if isinstance(each, Attempt) else Attempt(**each) for each in values]


@frozen
class Runs:
    attempts: list[Attempt] = field(converter=_attempts)
    last: datetime | None = field(converter=optional(_time))
    awake: float = field(converter=float)
    """`time.monotonic()` at `last`."""


class Records:
    def __init__(self, home: Path) -> None:
        self.job_file = home / "schedule/job.json"
        self.runs_file = home / "schedule/runs.json"
        self.log_file = home / "schedule/run.log"

    def job(self) -> Job | None:
        return RecordFile(Job, self.job_file, _VERSION, _REMEDY).load(Job)

    def runs(self) -> Runs:
        return RecordFile(Runs, self.runs_file, _VERSION, _REMEDY).load(Runs) or Runs([], None, 0)

    def save(self, record: Job | Runs) -> None:
        file = self.job_file if isinstance(record, Job) else self.runs_file
        RecordFile(type(record), file, _VERSION, _REMEDY).save(record)
