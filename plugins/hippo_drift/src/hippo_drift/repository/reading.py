"""Reads versions of files, and keeps their words."""

import json
import os
import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import lru_cache
from pathlib import Path
from sqlite3 import Connection
from subprocess import Popen
from typing import Any

from hippo_drift.code.manifests import manifest_kind
from hippo_drift.code.words import checksum, checksums, code_of, words_of
from hippo_git.code_files import LARGEST, extension, is_code
from hippo_git.landing.program import Git, GitError

Progress = Callable[[str, int, int], None]
_UNSAVED = 2000


class Reader:
    """A version is a blob's id. `unstored` has the files of those that git may not hold."""

    def __init__(self, git: Git, database: Connection, progress: Progress, hurried: bool) -> None:
        self.git, self.database, self.progress, self.hurried = git, database, progress, hurried
        self.unstored: dict[str, Path] = {}
        self._running, self._processes = ExitStack(), dict[str, Popen[bytes]]()
        self._words: dict[str, bytes] = {}
        self._state: dict[str, str] = {}
        self.code = lru_cache(maxsize=128)(self._code)

    def close(self) -> None:
        self._stop()
        self.save()

    def save(self) -> None:
        """In one short transaction, so that another run never waits for long."""
        if self._words or self._state:
            with self.database as database:
                database.executemany("REPLACE INTO words VALUES (?, ?)", self._words.items())
                database.executemany("REPLACE INTO state VALUES (?, ?)", self._state.items())
            self._words, self._state = {}, {}

    def recall(self, key: str) -> Any:
        row = self.database.execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
        return json.loads(self._state.get(key) or (row[0] if row else "null"))

    def keep(self, key: str, value: object) -> None:
        self._state[key] = json.dumps(value)

    def data(self, version: str) -> bytes:
        """Empty if it is huge or missing."""
        self.git.check_time()
        if file := self.unstored.get(version):
            with suppress(OSError):
                return file.read_bytes()
        if not version or "\n" in version:
            return b""
        try:
            return self._ask("--batch", version) if self._ask("--batch-check", version) else b""
        except (
            BrokenPipeError,
            GitError,
        ):  # A partial clone's git ends at an object that it lacks.
            self._stop()
            return b""

    def _code(self, path: str, version: str) -> bytes:
        return code_of(path, self.data(version))

    def text(self, path: str, version: str) -> str:
        return self.code(path, version).decode(errors="replace")

    def holds(self, path: str, version: str, words: Iterable[str]) -> bool:
        """Whether it is code, and has any of them."""
        return is_code(path) and not set(map(checksum, words)).isdisjoint(self.words(path, version))

    def words(self, path: str, version: str, source: bytes | None = None) -> "array[int]":
        self.git.check_time()
        key = f"{version} {extension(path)} {manifest_kind(path)}"
        query = "SELECT checksums FROM words WHERE version = ?"
        if (packed := self._words.get(key)) is None:
            (packed,) = self.database.execute(query, (key,)).fetchone() or (None,)
        if packed is None:
            source = self.data(version) if source is None else source
            packed = array("I", checksums(words_of(path, code_of(path, source)))).tobytes()
            if source:
                self._words[key] = packed
            if len(self._words) > _UNSAVED:
                self.save()
        return array("I", packed)

    def grep(self, option: str, word: str, commit: str, patterns: Sequence[str] = ()) -> list[str]:
        """The files (`-l`, each as `commit:path`) or the lines (`-h`) that have the word."""
        with suppress(GitError):  # Its status is 1 if no file has it.
            return list(self.git.lines("grep", option, "-IwF", "-e", word, commit, "--", *patterns))
        return []

    def _ask(self, mode: str, version: str) -> bytes:
        """A blob that is not huge, or with `--batch-check` the line that describes it."""
        if mode not in self._processes:
            self._processes[mode] = self._running.enter_context(self.git.start(["cat-file", mode]))
        process = self._processes[mode]
        assert process.stdin and process.stdout
        process.stdin.write(os.fsencode(f"{version}\n"))
        process.stdin.flush()
        if not (head := process.stdout.readline()):
            raise GitError("cat-file", process.wait())
        if not (blob := re.fullmatch(rb"\w+ blob (\d+)\n", head)) or int(blob[1]) > LARGEST:
            return b""
        data: bytes = process.stdout.read(int(blob[1]) + 1)[:-1] if mode == "--batch" else head
        return data

    def _stop(self) -> None:
        with suppress(OSError):
            self._running.close()
        self._processes.clear()
