"""Runs git's plumbing so that nothing in a repository chooses a command or the output's form."""

import os
import re
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from pathlib import Path
from threading import Thread, Timer
from typing import IO, Self

_SETTINGS = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    f"core.attributesFile={os.devnull}",
    "attr.tree=",
    "core.quotePath=false",
    "core.warnAmbiguousRefs=false",
    "log.showSignature=false",
    "i18n.logOutputEncoding=UTF-8",
    # git takes a larger file for binary, which bounds what is held of one change.
    "core.bigFileThreshold=4m",
)
_ENVIRONMENT = {
    # A partial clone would fetch what it lacks, through a command that its settings may name.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}
_INHERITED = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM", "GIT_CONFIG_SYSTEM")
_BLOCK = 1 << 16


class GitError(Exception):
    """git ended with an error, perhaps after some output."""

    def __init__(self, command: str, status: int) -> None:
        super().__init__(f"git {command} ended with status {status}")
        self.status = status


class Git:
    """It also reads the objects of `clones`, the git folders of the repository's other copies."""

    def __init__(self, program: str, folder: Path, clones: Sequence[Path] = ()) -> None:
        self.folder = folder
        self.clones = [Git(program, clone) for clone in clones]
        self._start = [program, *(word for setting in _SETTINGS for word in ("-c", setting))]
        inherited = {k: v for k, v in os.environ.items() if k[:4] != "GIT_" or k in _INHERITED}
        # With an index or a work tree, git would follow the repository's `.gitattributes`.
        no_index = {"GIT_DIR": str(folder), "GIT_INDEX_FILE": str(folder / "hippo-no-index")}
        self._environment = inherited | _ENVIRONMENT | no_index
        self._seconds: float | None = None
        self._spent = 0.0
        if clones:
            # In quotes, a path may hold the colon that separates them.
            escaped = (re.sub(r'["\\]', r"\\\g<0>", str(clone)) for clone in clones)
            stores = ":".join(f'"{clone}/objects"' for clone in escaped)
            self._environment["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = stores

    def limited(self, largest_file: int, seconds: float | None = None) -> Self:
        """It takes a larger file for binary, and raises `TimeoutError` after `seconds`.

        They bound each command by the clock, and all the work from now on by processor time, so
        that a busy machine gives the same answers.
        """
        other = copy(self)
        other._start = [*self._start, "-c", f"core.bigFileThreshold={largest_file}"]
        other._seconds, other._spent = seconds, _processor_time()
        return other

    def check_time(self) -> None:
        if self._seconds is not None and _processor_time() - self._spent > self._seconds:
            raise TimeoutError

    def working_files(self, work_tree: Path) -> Iterator[tuple[str, str, str]]:
        """The path, mode and id of each file in the index or new and not ignored.

        Only a file that a sparse checkout leaves out has an id. git reads none, so runs no filter.
        """
        indexed = copy(self)
        indexed._environment = self._environment | {"GIT_INDEX_FILE": str(self.folder / "index")}
        listing = ("ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard")
        for row in map(os.fsdecode, indexed.pieces(listing, b"\0", work_tree=work_tree)):
            if row.startswith("?"):
                yield row[2:], "", ""
            elif row:
                facts, _, path = row.partition("\t")
                tag, mode, id, _ = facts.split(" ")
                yield path, mode, id if tag == "S" else ""

    def lines(self, *arguments: str, given: Iterable[str] = ()) -> Iterator[str]:
        for line in self.pieces(arguments, b"\n", given):
            if line:
                yield line.decode(errors="replace")

    def pieces(
        self,
        arguments: Sequence[str],
        separator: bytes,
        given: Iterable[str] = (),
        *,
        end: str = "\n",
        work_tree: Path | None = None,
    ) -> Iterator[bytes]:
        """The output, split as it comes. `given` are the lines of the input."""
        data = "".join(line + end for line in given).encode(errors="replace")
        with self.start(arguments, work_tree) as process:
            assert process.stdout is not None
            Thread(target=_feed, args=(process.stdin, data), daemon=True).start()
            timer = Timer(self._seconds or 0, process.kill)
            if self._seconds is not None:
                timer.start()
            try:
                rest = b""
                # Reading as much again as is held keeps a long piece from being searched often.
                while block := process.stdout.read(max(_BLOCK, len(rest))):
                    *whole, rest = (rest + block).split(separator)
                    yield from whole
            finally:
                timer.cancel()
        if process.returncode < 0 and self._seconds is not None:
            raise TimeoutError
        if process.returncode:
            raise GitError(arguments[0], process.returncode)
        yield rest

    def start(
        self, arguments: Sequence[str], work_tree: Path | None = None
    ) -> subprocess.Popen[bytes]:
        """With pipes for its input and output."""
        self.check_time()
        place = work_tree or self.folder
        return subprocess.Popen(
            [*self._start, f"--work-tree={place}", *arguments],
            cwd=place,
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )


def _processor_time() -> float:
    return time.thread_time() + sum(os.times()[2:4])


def _feed(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError, ValueError), pipe:
        pipe.write(data)
