"""Lists a folder's files, and stamps them so that a reader can tell which have changed."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from operator import attrgetter
from typing import NamedTuple

Stamp = tuple[int, ...]

# A file can change twice within one tick of its clock, which on FAT is two seconds.
_SETTLED_NANOSECONDS = 2 * 10**9
_stamp_of = attrgetter("st_dev", "st_ino", "st_size", "st_mtime_ns", "st_ctime_ns")


class _Survey(NamedTuple):
    places: list[str]
    """The files and the folders, whose own stamps change when a name comes or goes."""
    found: list[Stamp | None]
    stamps: Mapping[str, Stamp | None]

    def still_holds(self) -> bool:
        with suppress(OSError):
            return list(map(_stamp_of, map(os.lstat, self.places))) == self.found
        return False


_surveys: dict[tuple[str, str], _Survey] = {}


def entries(folder: str, prefix: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """The files and folders at any depth, each with `prefix` and its path. Links are left out."""
    with suppress(OSError), os.scandir(folder) as listed:
        for entry in listed:
            if entry.name.startswith(".") or entry.name == "node_modules":
                continue
            if entry.is_dir(follow_symlinks=False):
                yield prefix + entry.name, entry
                yield from entries(entry.path, f"{prefix}{entry.name}/")
            elif entry.is_file(follow_symlinks=False):
                yield prefix + entry.name, entry


def stamps(folder: str, prefix: str) -> Mapping[str, Stamp | None]:
    """By each file's path, in order. A server asks for every search, and seldom has to list."""
    earlier = _surveys.get((folder, prefix))
    if earlier and earlier.still_holds():
        return earlier.stamps
    settled = time.time_ns() - _SETTLED_NANOSECONDS
    # A folder is stamped before it is listed, so that a file which comes meanwhile is not missed.
    places, found, files = [folder], [_settled_stamp(folder, settled)], {}
    for path, entry in entries(folder, prefix):
        places.append(entry.path)
        found.append(_settled_stamp(entry.path, settled))
        if entry.is_file():
            files[path] = found[-1]
    survey = _Survey(places, found, {path: files[path] for path in sorted(files)})
    _surveys[folder, prefix] = survey
    return survey.stamps


def _settled_stamp(place: str, settled: int) -> Stamp | None:
    try:
        status = os.lstat(place)
    except OSError:
        return None
    is_settled = status.st_mtime_ns <= settled and status.st_ctime_ns <= settled
    return _stamp_of(status) if is_settled else None
