"""The files of a commit or of the working copy, and the words that their code has."""

import hashlib
import os
import stat
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from hippo_drift.code.words import checksum
from hippo_drift.repository.past import Edit
from hippo_drift.repository.reading import Reader
from hippo_git.code_files import LARGEST, extension, is_code

_LINK, _SUBMODULE = "120000", "160000"
_SETTLED_NS = 2 * 10**9
"""A file may change again within a tick of the file system's clock, and look the same."""
_HURRIED_BYTES = 2 << 20


class Present:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.files: dict[str, str] = {}
        """Each one's version."""
        self.opaque: set[str] = set()
        """Links and submodules: anything may be below them."""

    @classmethod
    def at(cls, reader: Reader, commit: str | None) -> "Present":
        present = cls(reader)
        for row in reader.git.pieces(("ls-tree", "-rz", commit), b"\0") if commit else ():
            if row:
                facts, _, path = row.decode(errors="replace").partition("\t")
                mode, _, version = facts.split(" ")
                present._add(path, version, mode in (_LINK, _SUBMODULE))
        return present

    @classmethod
    def in_work_tree(cls, reader: Reader, root: Path, algorithm: str) -> "Present":
        """Only code is read, so other files have no version."""
        present, key = cls(reader), f"files {checksum(str(root))}"
        before, settled = reader.recall(key) or {}, {}
        unread = []
        for path, mode, version in reader.git.working_files(root):
            reader.git.check_time()
            if version or mode == _SUBMODULE or path.endswith("/"):
                present._add(path.rstrip("/"), version, not version or mode == _SUBMODULE)
                continue
            with suppress(OSError):
                status = os.lstat(f"{root}/{path}")
                is_file = stat.S_ISREG(status.st_mode)
                if not (is_file and is_code(path) and status.st_size <= LARGEST):
                    if not stat.S_ISDIR(status.st_mode):
                        present._add(path, "", not is_file)
                    continue
                mark = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
                if known := before.get(mark):
                    settled[mark] = known
                    reader.unstored[known] = root / path
                    present._add(path, known, False)
                else:
                    unread.append((path, mark, status))
        if reader.hurried and sum(status.st_size for *_, status in unread) > _HURRIED_BYTES:
            raise TimeoutError
        for done, (path, mark, status) in enumerate(unread):
            reader.progress("Reading files", done, len(unread))
            reader.git.check_time()
            version = ""
            with suppress(OSError):
                version = version_of(data := (root / path).read_bytes(), algorithm)
                reader.unstored[version] = root / path
                reader.words(path, version, data)
                if time.time_ns() - status.st_ctime_ns > _SETTLED_NS:
                    settled[mark] = version
            present._add(path, version, False)
        if settled != before:
            reader.keep(key, settled)
        return present

    def edits_since(self, committed: "Present", root: Path, algorithm: str) -> list[Edit]:
        """Those of code, and the files that came and went."""
        edits = [
            Edit(None, path, before, after or "")
            for path, before in committed.files.items()
            if (after := self.files.get(path)) is None or (after and after != before)
        ]
        gone = {extension(edit.path) for edit in edits if not edit.after}
        for path in sorted(self.files.keys() - committed.files.keys() - self.opaque):
            version, file = self.files[path], root / path
            with suppress(OSError):
                # It is read only if it may be a file that was moved.
                if not version and extension(path) in gone and file.stat().st_size <= LARGEST:
                    self._reader.git.check_time()
                    version = version_of(file.read_bytes(), algorithm)
                    self._reader.unstored[version] = file
            edits.append(Edit(None, path, "", version))
        return edits

    def _add(self, path: str, version: str, is_opaque: bool) -> None:
        if not path.isascii():
            path = normalize("NFC", os.fsencode(path).decode(errors="replace"))
        self.files[path] = version
        if is_opaque:
            self.opaque.add(path)

    def has(self, *words: str) -> bool:
        """Whether its code has any of them."""
        return not self._words.isdisjoint(map(checksum, words))

    @cached_property
    def _words(self) -> set[int]:
        words: set[int] = set()
        code = [path for path in self.files if is_code(path) and path not in self.opaque]
        for done, path in enumerate(code):
            self._reader.progress("Collecting names", done, len(code))
            words.update(self._reader.words(path, self.files[path]))
        return words


def version_of(data: bytes, algorithm: str) -> str:
    return hashlib.new(
        algorithm, b"blob %d\0%s" % (len(data), data), usedforsecurity=False
    ).hexdigest()
