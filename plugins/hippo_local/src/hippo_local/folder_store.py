"""A workspace's files on disk."""

import os
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from hippo_core.errors import HippoError
from hippo_core.files import swap_atomic, write_atomic
from hippo_local import walking

_MAX_FILE_BYTES = 64 * 1024 * 1024
# No link, no waiting on a pipe, no translated line ends: each where the system has the flag.
_READING = sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class FolderStore:
    """Never follows a link: a cloned repository could aim one anywhere."""

    def __init__(self, root: Path) -> None:
        self._root = str(root)
        self._walked: set[str] = set()

    def read(self, path: str) -> bytes | None:
        # A search reads every note just after a walk, which has looked at the way there already.
        just_walked = path in self._walked
        self._walked.discard(path)
        file = f"{self._root}/{path}" if just_walked else self._locate(path)[0]
        try:
            return _read(file, path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise HippoError(f"cannot read {path}: {error.strerror}") from None

    def write(self, path: str, data: bytes) -> None:
        self._write(path, data, 0o666)

    def write_private(self, path: str, data: bytes) -> None:
        self._write(path, data, 0o600)

    def _write(self, path: str, data: bytes, mode: int) -> None:
        try:
            write_atomic(Path(self._locate(path)[0]), data, mode=mode)
        except OSError as error:
            raise HippoError(f"cannot write {path}: {error.strerror}") from None

    def swap(self, path: str, old: bytes | None, new: bytes) -> bool:
        try:
            return swap_atomic(Path(self._locate(path)[0]), old, new)
        except OSError as error:
            raise HippoError(f"cannot write {path}: {error.strerror}") from None

    def delete(self, path: str) -> None:
        Path(self._locate(path)[0]).unlink(missing_ok=True)

    def exists(self, path: str) -> bool:
        return self._locate(path)[1] is not None

    def walk(self, folder: str) -> list[str]:
        found = sorted(p for p, entry in walking.entries(*self._start(folder)) if entry.is_file())
        self._walked = set(found)
        return found

    def stamps(self, folder: str) -> Mapping[str, walking.Stamp | None]:
        found = walking.stamps(*self._start(folder))
        self._walked = set(found)
        return found

    def _start(self, folder: str) -> tuple[str, str]:
        return self._locate(folder)[0], "" if folder == "." else f"{folder}/"

    def _locate(self, path: str) -> tuple[str, os.stat_result | None]:
        parts = path.split("/")
        if (
            "\0" in path
            or "\\" in path
            or any(p in ("", "..") or p.lower() == ".git" for p in parts)
        ):
            raise HippoError(f"{path!r} is not a path inside the workspace")
        place, status = self._root, None
        for part in parts:
            place, status = f"{place}/{part}", None
            with suppress(OSError):
                status = os.lstat(place)
            if status and stat.S_ISLNK(status.st_mode):
                raise HippoError(f"{place} is a link, which hippo does not follow; use a real path")
        return place, status


def _read(file: str, path: str) -> bytes | None:
    descriptor = os.open(file, _READING)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            return None
        if status.st_size > _MAX_FILE_BYTES:
            raise HippoError(f"{path} is over {_MAX_FILE_BYTES >> 20} MiB; split or remove it")
        return os.read(descriptor, status.st_size)
    finally:
        os.close(descriptor)
