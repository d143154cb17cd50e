"""Runs one hippo command as a child process, and logs what it said."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from hippo_core import clock
from hippo_core.redaction import redact
from hippo_core.text import clip, one_line

_GRACE_SECONDS = 10
_READ_BYTES = 4 << 20
_ENTRY_CHARACTERS = 4000
_LOG_BYTES = 256 << 10


class Outcome(NamedTuple):
    output: str
    error: str | None

    @property
    def verdict(self) -> str:
        return f"failed: {self.error}" if self.error else "ok"


def run_step(argv: Sequence[str], timeout: float) -> Outcome:
    # Files, because a pipe stays open for as long as any grandchild holds it.
    with TemporaryFile() as stdout, TemporaryFile() as stderr:
        try:
            child = subprocess.Popen(
                argv, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, cwd="/"
            )
        except OSError as error:
            return Outcome("", f"it could not start ({error})")
        code = _wait(child, timeout)
        complaints = _text(stderr)
        output = _text(stdout) + complaints
    if code is None:
        return Outcome(output, f"it was stopped after {timeout:g} s")
    last = (complaints.strip() or output.strip() or f"exit code {code}").splitlines()[-1]
    return Outcome(output, one_line(last.removeprefix("hippo: "), 300) if code else None)


def log(file: Path, heading: str, outcome: Outcome) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.exists() and file.stat().st_size > _LOG_BYTES:
        file.replace(file.with_suffix(".log.1"))
    lines = [f"{clock.format_time(clock.now())} {redact(heading)}: {outcome.verdict}"]
    lines += [f"  {line}" for line in clip(outcome.output, _ENTRY_CHARACTERS).splitlines()]
    with file.open("a", encoding="utf-8") as out:
        out.write("\n".join(lines) + "\n")


def _wait(child: subprocess.Popen[bytes], timeout: float) -> int | None:
    try:
        return child.wait(timeout)
    except subprocess.TimeoutExpired:
        return None
    finally:
        child.terminate()  # Asked first, so that it ends the model program that it started.
        try:
            child.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            child.kill()


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return redact(file.read(_READ_BYTES).decode(errors="replace"))
