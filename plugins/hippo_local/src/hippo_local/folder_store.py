"""A workspace's files on disk."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hippo_core.errors import HippoError
from hippo_core.files import write_atomic

_MAX_FILE_BYTES = 64 * 1024 * 1024


class FolderStore:
    """Never follows a link: a cloned repository could aim one anywhere."""

    def __init__(self, root: Path) -> None:
        self._root = str(root)

    def read(self, path: str) -> bytes | None:
        file, status = self._locate(path)
        if status is None or not stat.S_ISREG(status.st_mode):
            return None
        if status.st_size > _MAX_FILE_BYTES:
            raise HippoError(f"{path} is over {_MAX_FILE_BYTES >> 20} MiB; split or remove it")
        try:
            with open(file, "rb", buffering=0) as source:
                return source.readall()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise HippoError(f"cannot read {path}: {error.strerror}") from None

    def write(self, path: str, data: bytes) -> None:
        try:
            write_atomic(Path(self._locate(path)[0]), data)
        except OSError as error:
            raise HippoError(f"cannot write {path}: {error.strerror}") from None

    def delete(self, path: str) -> None:
        Path(self._locate(path)[0]).unlink(missing_ok=True)

    def exists(self, path: str) -> bool:
        return self._locate(path)[1] is not None

    def walk(self, folder: str) -> list[str]:
        return sorted(_files(self._locate(folder)[0], "" if folder == "." else f"{folder}/"))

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


def _files(folder: str, prefix: str) -> Iterator[str]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(".") or entry.name == "node_modules":
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from _files(entry.path, f"{prefix}{entry.name}/")
            elif entry.is_file(follow_symlinks=False):
                yield prefix + entry.name
