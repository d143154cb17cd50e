"""One run: an ingest, then whatever is due in each registered workspace."""

import math
import os
import time
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from attrs import evolve

from hippo_cli.output import say
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.environment import only_variables
from hippo_core.errors import HippoError
from hippo_core.redaction import redact
from hippo_core.workspace import SETTINGS_FILE
from hippo_schedule.nights import is_due, night_of
from hippo_schedule.records import MACHINE, Attempt, Job, Records, Runs
from hippo_schedule.settings import MOST_MINUTES_BETWEEN_RUNS, ScheduleSettings
from hippo_schedule.steps import Outcome, log, run_step

_MINUTES = {"ingest": 30, "learn": 10, "sleep": 30, "dream": 120}
_MOST_DAYS = 365
_OTHER_DREAM = "another dream is running"


class Runner:
    def __init__(
        self, app: Hippo, program: Sequence[str], *, retry: bool, timeout: float | None
    ) -> None:
        self._app, self._program = app, program
        self._retry, self._timeout = retry, timeout
        self._records = Records(app.home)
        self._failed = False

    def run(self) -> bool:
        """Returns whether every step that ran succeeded. The caller holds the lock."""
        job = self._records.job()
        if job is None:
            raise HippoError("no schedule is installed; run `hippo schedule install`")
        runs = self._records.runs()
        self._attempts = {(each.workspace, each.step): each for each in runs.attempts}
        self._previous = max(runs.last or job.installed, job.installed)
        with only_variables({**os.environ, **job.environment, "HIPPO_HOME": str(self._app.home)}):
            os.environ.pop("HIPPO_WORKSPACE", None)
            self._attempts.pop((MACHINE, "run"), None)
            try:
                self._run_due_steps(job)
            except Exception as error:
                # Nobody reads a job's stderr, so this too must reach doctor.
                cause, now = redact(str(error)), clock.now()
                self._note(Attempt(MACHINE, "run", now.date(), now, error=cause))
                log(self._records.log_file, "run", Outcome("", cause))
                raise
            finally:
                self._save()
        return not self._failed

    def _run_due_steps(self, job: Job) -> None:
        self._settings = ScheduleSettings.of(self._app)
        self._night = night_of(clock.now(), self._settings.dream_at)
        installed = {p.name for p in self._app.entry_points if p.group == "hippo.commands"}
        daily = [step for step in ("learn", "sleep") if step in installed]
        folders = (Path(folder).expanduser() for folder in self._app.config.workspaces)
        roots = list(dict.fromkeys(map(os.path.realpath, folders)))
        # They take turns to go first, or the day's cap would always stop the same one.
        first = self._night.toordinal() % max(len(roots), 1)
        roots = roots[first:] + roots[:first]
        plan: list[tuple[str, str]] = [(root, step) for root in roots for step in daily]
        if job.dream:
            plan += [(root, "dream") for root in roots]
        for key in self._attempts.keys() - {(MACHINE, "ingest"), *plan}:
            del self._attempts[key]
        if self._ingest_is_due():
            self._attempt(MACHINE, "ingest", [])
        for root, step in plan:
            if _is_gone(root):
                if old := self._attempts.get((root, step)):
                    self._note(evolve(old, error=None))
            elif self._is_due(root, step):
                self._attempt(root, step, [*self._options(job, root, step), "-w", root])

    def _ingest_is_due(self) -> bool:
        minutes = self._settings.ingest_interval_minutes
        last = self._attempts.get((MACHINE, "ingest"))
        if minutes <= MOST_MINUTES_BETWEEN_RUNS or not last or not last.succeeded or last.error:
            return True
        passed = (clock.now() - last.succeeded) / timedelta(minutes=1)
        return not 0 <= passed < minutes - MOST_MINUTES_BETWEEN_RUNS / 2

    def _is_due(self, root: str, step: str) -> bool:
        if step == "dream":
            # A first dream waits for its hour: installing at noon spends nothing at noon.
            waited = night_of(min(self._previous, clock.now()), self._settings.dream_at)
            self._attempts.setdefault((root, step), Attempt(root, step, waited))
        last = self._attempts.get((root, step))
        due = not last or is_due(self._night, last.night) or bool(self._retry and last.error)
        if due and step == "learn" and self._app.checkout(Path(root)) is None:
            self._attempts.pop((root, step), None)
            return False
        return due

    def _options(self, job: Job, root: str, step: str) -> list[str]:
        if step == "sleep":
            return ["--unattended"] if job.dream else ["--unattended", "--offline"]
        if step == "learn":
            last = self._attempts.get((root, step))
            since = last.succeeded if last and last.succeeded else self._previous
            days = math.ceil((clock.now() - since) / timedelta(days=1))
            return ["--git", "--days", str(min(max(days, 1), _MOST_DAYS))]
        return []

    def _attempt(self, root: str, step: str, options: list[str]) -> None:
        now, last = clock.now(), self._attempts.get((root, step))
        attempt = Attempt(root, step, self._night, now, last.succeeded if last else None)
        # Noted beforehand, so that not even a crash makes the next run pay for it again.
        self._note(attempt)
        self._save()
        outcome = Outcome("", "it was interrupted")
        try:
            limit = self._timeout or _MINUTES[step] * 60
            outcome = run_step([*self._program, step, *options], limit)
            if outcome.error and outcome.error.startswith(_OTHER_DREAM):
                outcome = outcome._replace(error=None)
        finally:
            if outcome.error:
                self._note(evolve(attempt, error=outcome.error))
                self._failed = True
            else:
                self._note(evolve(attempt, succeeded=now))
        heading = " ".join([step, *options])
        log(self._records.log_file, heading, outcome)
        say(f"{heading}: {outcome.verdict}")

    def _note(self, attempt: Attempt) -> None:
        self._attempts[attempt.workspace, attempt.step] = attempt

    def _save(self) -> None:
        self._records.save(Runs(list(self._attempts.values()), clock.now(), time.monotonic()))


def _is_gone(root: str) -> bool:
    """Deleted, or on a disk that is not mounted. A folder that may not be read is a failure."""
    try:
        os.stat(Path(root, SETTINGS_FILE))
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
