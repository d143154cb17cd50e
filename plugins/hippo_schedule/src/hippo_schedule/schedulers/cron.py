"""One line in the user's crontab."""

import shlex
import sys

from hippo_core.errors import HippoError
from hippo_schedule.records import Job
from hippo_schedule.schedulers.base import Scheduler, refusal

_LONGEST_LINE = 990


class Cron(Scheduler):
    program = "crontab"
    place = "your crontab"
    advice = "It runs only while the cron service does."

    @property
    def grantee(self) -> str | None:
        return "/usr/sbin/cron" if sys.platform == "darwin" else None

    def holds(self, job: Job) -> bool:
        return self.usable() and list(filter(self._is_ours, self._lines())) == [self._line(job)]

    def install(self, job: Job) -> None:
        others = [line for line in self._lines() if not self._is_ours(line)]
        self._write([*others, self._line(job)])

    def uninstall(self) -> bool:
        lines = self._lines() if self.usable() else []
        others = [line for line in lines if not self._is_ours(line)]
        if others != lines:
            self._write(others)
        return others != lines

    def _is_ours(self, line: bytes) -> bool:
        return line.rstrip().endswith(f" # {self.name}".encode())

    def _lines(self) -> list[bytes]:
        ran = self.call("-l", check=False)
        if ran.returncode == 0:
            return ran.stdout.removesuffix(b"\n").split(b"\n") if ran.stdout else []
        # To take any other failure for an empty table would erase the person's lines.
        if b"no crontab for" in ran.stderr or (
            b"can't open" in ran.stderr and b"No such" in ran.stderr
        ):
            return []
        raise refusal(ran)

    def _write(self, lines: list[bytes]) -> None:
        self.call("-", stdin=b"".join(line + b"\n" for line in lines))

    def _line(self, job: Job) -> bytes:
        command = f"HIPPO_HOME={shlex.quote(str(self.home))} {shlex.join(self.command(job))}"
        minutes = f"*/{job.minutes}" if job.minutes < 60 else "0"
        # cron ends a command at a bare `%`, even within quotes.
        escaped = command.replace("%", r"\%")
        line = f"{minutes} * * * * {escaped} >/dev/null 2>&1 # {self.name}".encode()
        # Crons disagree on what a backslash means.
        if "\\" in command or len(line) > _LONGEST_LINE:
            raise HippoError(
                "the path of hippo or of HIPPO_HOME is too long for cron, or holds a backslash; "
                "move it, or choose another --scheduler"
            )
        return line
