"""A launch agent on macOS."""

import os
import plistlib
import sys
from pathlib import Path
from time import sleep

from hippo_schedule.records import Job
from hippo_schedule.schedulers.base import Scheduler, are_written, refusal, write

_LABEL_IN_USE = (5, 37)
_GONE_OR_GOING = (3, 36, 113)
_PAUSE, _TRIES = 0.5, 60
"""launchd gives a running job 20 seconds to end, and keeps its label for some 5 more."""


class Launchd(Scheduler):
    program = "launchctl"

    @property
    def place(self) -> str:
        return str(Path.home() / "Library/LaunchAgents" / f"{self.name}.plist")

    @property
    def grantee(self) -> str:
        # hippo's own program is a script, and a grant goes to the file that links lead to.
        return os.path.realpath(sys.executable)

    def holds(self, job: Job) -> bool:
        return are_written(self._files(job)) and self.succeeds("print", self._service)

    def install(self, job: Job) -> None:
        write(self._files(job))
        self._unload()
        self.call("enable", self._service)
        # `bootout` returns before the old job is gone.
        for _ in range(_TRIES):
            ran = self.call("bootstrap", self._service.rpartition("/")[0], self.place, check=False)
            if ran.returncode not in _LABEL_IN_USE:
                break
            sleep(_PAUSE)
        if ran.returncode:
            raise refusal(ran)

    def uninstall(self) -> bool:
        loaded, written = self._unload(), os.path.exists(self.place)
        if written:
            os.unlink(self.place)
        return loaded or written

    @property
    def _service(self) -> str:
        # The login session's domain, where a model program can reach the keychain.
        return f"gui/{os.getuid()}/{self.name}"

    def _unload(self) -> bool:
        if loaded := self.succeeds("print", self._service):
            ran = self.call("bootout", self._service, check=False)
            if ran.returncode not in (0, *_GONE_OR_GOING):
                raise refusal(ran)
        return loaded

    def _files(self, job: Job) -> dict[Path, bytes]:
        agent = {
            "Label": self.name,
            "ProgramArguments": self.command(job),
            "EnvironmentVariables": {"HIPPO_HOME": str(self.home)},
            "StartInterval": job.minutes * 60,
            "RunAtLoad": True,
            "Nice": 10,
        }
        return {Path(self.place): plistlib.dumps(agent)}
