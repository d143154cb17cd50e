"""Copies a workspace's personal files into its keep, and back."""

from __future__ import annotations

import os
import posixpath
import stat
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING

from hippo_core.errors import HippoError
from hippo_core.files import DRAFTS, write_atomic
from hippo_core.keeping.keep import MARKERS

if TYPE_CHECKING:
    from hippo_core.keeping.keep import Keep
    from hippo_core.workspace import Workspace

_PASSING = (DRAFTS, "*.lock", "*-wal", "*-shm", "*-journal")
_LARGEST_BYTES = 64 << 20
"""hippo reads no larger file."""
_WRITING_SECONDS = 60
_GIT_RULES = "/.gitignore"
_DATABASE = b"SQLite format 3\0"


def rebuildable_places(workspace: Workspace) -> list[str]:
    return [f".hippo/{place}" for data in workspace.stored_data() for place in data.rebuildable]


def copied_places(workspace: Workspace) -> list[str]:
    """The personal paths that cannot be rebuilt. A folder ends in a slash."""
    rebuildable = rebuildable_places(workspace)
    return [place for place in workspace.personal_paths if place not in rebuildable]


def settings_files(workspace: Workspace) -> list[str]:
    """These say where personal files are. The keep has them for a branch that lacks them."""
    vault = posixpath.normpath(f"{workspace.settings.notes_dir}/_hippo/config.yaml")
    return list(filter(workspace.holds, (".hippo/hippo.toml", vault)))


def copy_out(keep: Keep, path: str) -> None:
    _copy(keep.root / path, keep.copy / path, durable=False)


def has_personal_files(workspace: Workspace) -> bool:
    present = (place for place in workspace.personal_paths if workspace.holds(place.rstrip("/")))
    return any(True for place in present for _ in _files(workspace.root, place))


def was_cleaned(workspace: Workspace, keep: Keep, folder: str) -> bool:
    """A folder's own git rules go with it, and stay away when an agent writes there again."""
    rules, copies = folder + _GIT_RULES[1:], [path for path, _ in _files(keep.copy, folder)]
    witness = rules if rules in copies else folder.rstrip("/")
    return any(path != rules for path in copies) and not workspace.holds(witness)


def differences(workspace: Workspace, keep: Keep, places: Iterable[str]) -> list[str]:
    """The files that are not the same in the tree and in the copy."""
    found: set[tuple[str, int, int]] = set()
    for place in set(places):
        present = _files(keep.root, place) if workspace.holds(place.rstrip("/")) else ()
        found |= _stamps(present) ^ _stamps(_files(keep.copy, place))
    return sorted({path for path, *_ in found})


def bring_up_to_date(workspace: Workspace, keep: Keep, places: Iterable[str]) -> None:
    """Make the copy of these places equal to the tree, where files also come and go by hand."""
    for path in differences(workspace, keep, [*places, *settings_files(workspace)]):
        if workspace.holds(path) and (keep.root / path).is_file():
            copy_out(keep, path)
        elif keep.is_marked:  # Or else it was cleaned just now, not deleted on purpose.
            (keep.copy / path).unlink(missing_ok=True)


def sweep_drafts(workspace: Workspace, keep: Keep) -> None:
    """A killed write leaves one, with text that may since have been erased. Hold the lock."""
    for draft in keep.copy.rglob(DRAFTS):
        draft.unlink(missing_ok=True)
    places = (place.rstrip("/") for place in (".hippo/", *workspace.personal_among_notes))
    for place in filter(workspace.holds, places):
        for draft in filter(Path.is_file, (keep.root / place).rglob(DRAFTS)):
            with suppress(OSError):
                if time.time() - draft.lstat().st_ctime > _WRITING_SECONDS:
                    draft.unlink()


def close_to_others(workspace: Workspace, places: Iterable[str]) -> None:
    for place in places:
        if workspace.holds(place.rstrip("/")):
            for path, status in _files(workspace.root, place):
                # Git reads its rules as whoever runs it.
                if status.st_mode & 0o077 and not path.endswith(_GIT_RULES):
                    with suppress(OSError):  # Only its owner can.
                        (workspace.root / path).chmod(status.st_mode & 0o700)


def bring_back(workspace: Workspace, keep: Keep, places: Iterable[str]) -> int:
    """Put back what the tree lacks, and say how many files that was."""
    brought = 0
    for place in places:
        for path, _ in _files(keep.copy, place):
            with suppress(HippoError):  # A link is in the way.
                if not workspace.store.exists(path):
                    _copy(keep.copy / path, keep.root / path, durable=True)
                    brought += 1
    return brought


def _copy(source: Path, target: Path, *, durable: bool) -> None:
    """With its time, from which a plugin may take a hand-written file's id."""
    try:
        with source.open("rb") as file:
            status, head = os.fstat(file.fileno()), file.read(len(_DATABASE))
            # A copy of a database that is in use would be damaged.
            if head == _DATABASE or status.st_size > _LARGEST_BYTES:
                return
            data = head + file.read()
    except FileNotFoundError:
        return
    write_atomic(target, data, mode=0o600, durable=durable)
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))


def _stamps(files: Iterable[tuple[str, os.stat_result]]) -> set[tuple[str, int, int]]:
    return {(path, status.st_size, status.st_mtime_ns) for path, status in files}


def _files(base: Path, place: str) -> Iterator[tuple[str, os.stat_result]]:
    path = place.rstrip("/")
    if path == MARKERS or any(fnmatchcase(posixpath.basename(path), p) for p in _PASSING):
        return
    with suppress(FileNotFoundError, NotADirectoryError):
        status = os.lstat(f"{base}/{path}")
        if stat.S_ISREG(status.st_mode):
            yield path, status
        elif stat.S_ISDIR(status.st_mode):
            for name in sorted(os.listdir(f"{base}/{path}")):
                yield from _files(base, f"{path}/{name}")
