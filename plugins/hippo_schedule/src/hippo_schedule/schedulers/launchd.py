"""A launch agent on macOS."""

import os
import plistlib
from pathlib import Path

from hippo_schedule.records import Job
from hippo_schedule.schedulers.base import Scheduler, are_written, write


class Launchd(Scheduler):
    program = "launchctl"

    @property
    def place(self) -> str:
        return str(Path.home() / "Library/LaunchAgents" / f"{self.name}.plist")

    def holds(self, job: Job) -> bool:
        return are_written(self._files(job)) and self.succeeds("print", self._service)

    def install(self, job: Job) -> None:
        write(self._files(job))
        self._unload()
        self.call("enable", self._service)
        self.call("bootstrap", self._service.rpartition("/")[0], self.place)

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
            self.call("bootout", self._service)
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
