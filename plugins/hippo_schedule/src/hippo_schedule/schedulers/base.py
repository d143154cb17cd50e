"""What the schedulers have in common."""

import os
import shutil
import subprocess
import zlib
from abc import ABC, abstractmethod
from pathlib import Path

from hippo_core.errors import HippoError
from hippo_core.files import write_atomic
from hippo_core.text import one_line
from hippo_schedule.records import Job

_TIMEOUT = 30


class Scheduler(ABC):
    program: str
    """What controls it, found on `PATH`."""
    advice = ""

    def __init__(self, home: Path) -> None:
        self.home = home
        # A trial with another HIPPO_HOME must not replace the person's real job.
        usual = home == Path.home() / ".hippo"
        self.name = "hippo-schedule" + ("" if usual else f"-{zlib.crc32(bytes(home)):08x}")

    @property
    @abstractmethod
    def place(self) -> str: ...

    @property
    def grantee(self) -> str | None:
        """The program whose privacy grants the job has, on a system that has such grants."""
        return None

    @abstractmethod
    def holds(self, job: Job) -> bool:
        """Whether exactly this job is in place and switched on."""

    @abstractmethod
    def install(self, job: Job) -> None: ...

    @abstractmethod
    def uninstall(self) -> bool:
        """Returns whether there was anything to remove."""

    def usable(self) -> bool:
        return shutil.which(self.program) is not None

    def command(self, job: Job) -> list[str]:
        if not all(part.isprintable() for part in (*job.program, str(self.home))):
            raise HippoError(
                "the path of hippo or of HIPPO_HOME holds a control character, "
                "which no scheduler takes; move it"
            )
        return [*job.program, "schedule", "run"]

    def call(
        self, *args: str, stdin: bytes = b"", check: bool = True
    ) -> subprocess.CompletedProcess[bytes]:
        argv = [self.program, *args]
        try:
            ran = subprocess.run(
                argv,
                input=stdin,
                capture_output=True,
                timeout=_TIMEOUT,
                env={**os.environ, "LC_ALL": "C"},
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            ran = subprocess.CompletedProcess(argv, 127, b"", str(error).encode())
        if check and ran.returncode:
            raise refusal(ran)
        return ran

    def succeeds(self, *args: str) -> bool:
        return self.call(*args, check=False).returncode == 0


def refusal(ran: subprocess.CompletedProcess[bytes]) -> HippoError:
    said = one_line(ran.stderr.decode(errors="replace"), 200) or f"exit code {ran.returncode}"
    return HippoError(f"`{' '.join(ran.args)}` failed ({said}); mend that and try again")


def are_written(files: dict[Path, bytes]) -> bool:
    return all(file.is_file() and file.read_bytes() == data for file, data in files.items())


def write(files: dict[Path, bytes]) -> None:
    for file, data in files.items():
        write_atomic(file, data, mode=0o644)  # launchd refuses a file that others can write.
