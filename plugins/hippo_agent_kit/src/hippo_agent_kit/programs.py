"""The one way in which a backend runs a model program and reads what it printed."""

import getpass
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

from attrs import frozen

from hippo_core.home import CALL_FOLDER_PREFIX, CHILD_MARK
from hippo_core.models import (
    ModelAuthError,
    ModelError,
    ModelQuotaError,
    ModelTimeoutError,
    ModelUnavailableError,
    Reply,
)
from hippo_core.redaction import redact

DEFAULT_TIMEOUT = 600

_MAX_OUTPUT_MB = 16
_MAX_DETAIL = 300
_SECRET_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASSWORD")
_AUTH = re.compile(r"(?i)not logged in|/login|authenticat|unauthorized|invalid (x-)?api.key")
_QUOTA = re.compile(r"(?i)(rate|usage).limit|hit your .*limit|quota|credit balance|too many req")


@frozen
class Output:
    """What a program left when it ended."""

    program: str
    code: int
    stdout: str
    stderr: str
    result: Mapping[str, Any] | None
    """Stdout, if it is a JSON object that wraps a reply or reports an error."""

    @property
    def failed(self) -> bool:
        return self.code != 0 or bool(self.result and self.result.get("is_error"))

    def reply(self) -> Reply:
        if self.result is None:
            return Reply(self.stdout)
        text, usage = self.result.get("result"), self.result.get("usage")
        read = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
        return Reply(
            text if isinstance(text, str) else json.dumps(text, ensure_ascii=False),
            input_tokens=sum(_count(usage, key) for key in read),
            output_tokens=_count(usage, "output_tokens"),
        )

    def error(self, *, login: str, otherwise: str, secrets: Iterable[str] = ()) -> ModelError:
        """The failure as a typed error, with the next step for a refused login or for the rest.

        Should the program have printed one of `secrets`, the message leaves it out.
        """
        result = self.result or {}
        said = result.get("result") or result.get("errors") or self.stderr.strip() or self.stdout
        detail = _one_safe_line(str(said), secrets) or f"exit code {self.code} and no message"
        status = result.get("api_error_status")
        if status in (401, 403) or (status != 429 and _AUTH.search(detail)):
            return ModelAuthError(f"{self.program} has no valid login ({detail}); {login}")
        if status in (402, 429) or _QUOTA.search(detail):
            advice = "try again when it resets, or raise it"
            return ModelQuotaError(f"{self.program} reached a limit ({detail}); {advice}")
        return ModelUnavailableError(f"{self.program} gave no reply ({detail}); {otherwise}")


@frozen
class Program:
    """A program that reads a prompt on stdin and prints a reply."""

    name: str
    """A name on `PATH` or an absolute path."""
    setting: str
    """The key in `config.toml` that names the program, for messages."""
    timeout_setting: str
    timeout: float = DEFAULT_TIMEOUT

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

    def run(self, args: Sequence[str], prompt: str, env: Mapping[str, str]) -> Output:
        """Run in a new, empty folder. No process of the program's group outlives the call."""
        argv, label = [self.locate(), *args], os.path.basename(self.name)
        # Files, because a pipe stays open for as long as any grandchild holds it.
        with (
            _endings_deferred() as endings,
            TemporaryDirectory(prefix=CALL_FOLDER_PREFIX, ignore_cleanup_errors=True) as folder,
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
                self._wait(process, label, (stdout, stderr), endings)
            finally:
                _end_group(process)
            printed = _text(stdout)
            return Output(label, process.returncode, printed, _text(stderr), _result(printed))

    def _wait(
        self,
        process: subprocess.Popen[bytes],
        label: str,
        out: Sequence[IO[bytes]],
        endings: Sequence[int],
    ) -> None:
        deadline = time.monotonic() + self.timeout
        while not endings:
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


def _child_environment(env: Mapping[str, str], folder: str) -> dict[str, str]:
    child = {**env, CHILD_MARK: "1", "PWD": folder}
    # Schedulers omit these two, and programs need them to find a login in the keychain.
    with suppress(KeyError, OSError):  # a container's user may have no name
        user = env.get("USER") or env.get("LOGNAME") or getpass.getuser()
        child |= {name: env.get(name) or user for name in ("USER", "LOGNAME")}
    return child


@contextmanager
def _endings_deferred() -> Iterator[Sequence[int]]:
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
        signal.signal(number, lambda ending, _: received.append(ending))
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


def _result(stdout: str) -> Mapping[str, Any] | None:
    try:
        value = json.loads(stdout)
    except (ValueError, RecursionError):
        return None
    match value:
        # A program that is set to be verbose lists its events, with the result last.
        case [*_, {"type": "result"} as last]:
            return dict(last)
        case {"result": _} | {"is_error": True}:
            return dict(value)
    return None


def _count(usage: object, key: str) -> int:
    value = usage.get(key) if isinstance(usage, dict) else None
    return value if isinstance(value, int) and value > 0 else 0


def _one_safe_line(text: str, secrets: Iterable[str]) -> str:
    inherited = [value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name)]
    for secret in (*secrets, *inherited):
        if len(secret) >= 8:  # shorter values are switches and counts
            text = text.replace(secret, "[redacted:secret]")
    line = " ".join("".join(c if c.isprintable() else " " for c in redact(text)).split())
    half = _MAX_DETAIL // 2
    return line if len(line) <= _MAX_DETAIL else f"{line[:half]} … {line[-half:]}"
