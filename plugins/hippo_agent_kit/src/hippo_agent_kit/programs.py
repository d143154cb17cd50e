"""The one way in which a backend runs a model program."""

import getpass
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any, Self

from attrs import frozen

from hippo_agent_kit.program_output import Output
from hippo_core.home import CALL_FOLDER_PREFIX, CHILD_MARK
from hippo_core.models import ModelTimeoutError, ModelUnavailableError
from hippo_core.providers import Settings

DEFAULT_TIMEOUT = 600

_MAX_OUTPUT_MB = 16


@frozen
class Program:
    """A program that reads a prompt on stdin and prints a reply."""

    name: str
    """A name on `PATH` or an absolute path."""
    setting: str
    """The key in `config.toml` that names the program, for messages."""
    timeout_setting: str
    timeout: float = DEFAULT_TIMEOUT
    """In seconds."""

    @classmethod
    def configured(cls, backend: str, settings: Settings) -> Self:
        """By the keys `program` and `timeout` of a backend that has its program's name."""
        return cls(
            settings.get("program", backend),
            setting=f"models.{backend}.program",
            timeout_setting=f"models.{backend}.timeout",
            timeout=settings.get("timeout", DEFAULT_TIMEOUT),
        )

    def locate(self) -> str:
        """The absolute path. The current folder may be a stranger's clone, so it plays no part."""
        name = os.path.expanduser(self.name)
        if os.path.dirname(name) and not os.path.isabs(name):
            raise ModelUnavailableError(
                f"the model program {name!r} is a relative path; "
                f"put its absolute path in the setting {self.setting}"
            )
        search = os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))
        if found := shutil.which(name, path=search):
            return found
        raise ModelUnavailableError(
            f"the model program {name!r} was not found or is not executable; "
            f"install it, or put its absolute path in the setting {self.setting}"
        )

    def run(
        self, args: Sequence[str], prompt: str, env: Mapping[str, str], cwd: Path | None = None
    ) -> Output:
        """Run in `cwd` or a new, empty folder. No process of its group outlives the call.

        Raises a `ModelError` if it cannot start or has to be stopped. Check `Output.failed` too.
        """
        argv, label = [self.locate(), *args], os.path.basename(self.name)
        # Files, because a pipe stays open for as long as any grandchild holds it.
        with (
            _signals_deferred() as signals,
            nullcontext(str(cwd)) if cwd else _empty_folder() as folder,
            TemporaryFile() as stdin,
            TemporaryFile() as stdout,
            TemporaryFile() as stderr,
        ):
            stdin.write(prompt.encode(errors="replace"))
            stdin.seek(0)
            try:
                process = subprocess.Popen(
                    argv,
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr,
                    cwd=folder,
                    env=_child_environment(env, folder),
                    start_new_session=True,
                )
            except (OSError, ValueError) as error:
                raise ModelUnavailableError(
                    f"{label} could not be started ({error}); check the setting {self.setting}"
                ) from None
            try:
                self._wait(process, label, (stdout, stderr), signals)
            finally:
                _end_group(process)
            return Output(label, process.returncode, _text(stdout), _text(stderr))

    def _wait(
        self,
        process: subprocess.Popen[bytes],
        label: str,
        out: Sequence[IO[bytes]],
        signals: Sequence[int],
    ) -> None:
        deadline = time.monotonic() + self.timeout
        while not signals:
            with suppress(subprocess.TimeoutExpired):
                process.wait(timeout=0.05)
            if sum(os.fstat(file.fileno()).st_size for file in out) > _MAX_OUTPUT_MB << 20:
                raise ModelUnavailableError(
                    f"{label} printed more than {_MAX_OUTPUT_MB} MB and was stopped; "
                    f"check the setting {self.setting}"
                )
            if process.returncode is not None:
                return
            if time.monotonic() > deadline:
                raise ModelTimeoutError(
                    f"{label} timed out after {self.timeout:g} s and was stopped; "
                    f"try again, or raise the setting {self.timeout_setting}"
                )


def _empty_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix=CALL_FOLDER_PREFIX, ignore_cleanup_errors=True)


def _child_environment(env: Mapping[str, str], folder: str) -> dict[str, str]:
    child = {**env, CHILD_MARK: "1", "PWD": folder}
    # Schedulers omit these two, and programs need them to find a login in the keychain.
    with suppress(KeyError, OSError):  # a container's user may have no name
        user = env.get("USER") or env.get("LOGNAME") or getpass.getuser()
        child |= {name: env.get(name) or user for name in ("USER", "LOGNAME")}
    return child


@contextmanager
def _signals_deferred() -> Iterator[Sequence[int]]:
    """Collect Ctrl-C, a `kill` or a closed terminal, and act on it once the block has cleaned up.

    An exception raised at once could strike before `Popen` returns, and lose the running program.
    """
    received: list[int] = []
    usual: dict[int, Any] = {}
    if sys.platform != "win32" and threading.current_thread() is threading.main_thread():
        usual = dict.fromkeys((signal.SIGTERM, signal.SIGHUP), signal.SIG_DFL)
        usual[signal.SIGINT] = signal.default_int_handler
    numbers = [number for number in usual if signal.getsignal(number) == usual[number]]
    for number in numbers:
        signal.signal(number, lambda caught, _: received.append(caught))
    try:
        yield received
    finally:
        for number in numbers:
            signal.signal(number, usual[number])
        if signal.SIGINT in received:
            raise KeyboardInterrupt
        if received:
            sys.exit(128 + received[0])


def _end_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):  # macOS says the latter of a dead group
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode("utf-8-sig", errors="replace")
