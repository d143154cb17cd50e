"""Tells which excluded folder a path lies in, however it is reached and wherever it has moved."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from unicodedata import normalize

from hippo_core.app import Hippo
from hippo_core.exclusion.identity import contents_of, expanded, folded, spelt_on_disk
from hippo_core.exclusion.state import Folder, State
from hippo_core.hookspecs import hippo_checkout
from hippo_core.keeping.inodes import inode_of
from hippo_core.providers import OnFailure
from hippo_core.sources import DASHED_FOLDER, HASHED_FOLDER

_HASHED_DEPTH = 6


def folders_for(entries: Sequence[str], known: State) -> list[Folder]:
    """Each entry as it is on disk, with all that is known of the same folder under any name."""
    folders = []
    for entry in dict.fromkeys(filter(str.strip, entries)):
        folder = Folder(entry)
        _look_at(folder, expanded(entry))
        names, inodes = set(map(folded, folder.paths)), set(folder.inodes)
        for other in known.folders:
            paths = {*other.paths, *rehomed(other, Path(known.home), Path.home())}
            if other.entry == entry or other.inodes & inodes or names & set(map(folded, paths)):
                folder.absorb(other)
                for path in sorted(paths):
                    _look_at(folder, path)
        folders.append(folder)
    return folders


def _look_at(folder: Folder, path: str) -> None:
    folder.paths.add(path)
    for found in filter(os.path.exists, spelt_on_disk(path)):
        folder.paths |= {found, os.path.realpath(found)}
        folder.inodes.update(filter(None, [inode_of(found)]))
        folder.contents = contents_of(found) or folder.contents


def rehomed(folder: Folder, home: Path, other_home: Path) -> list[str]:
    """The folder's paths below one home folder, as they would be below the other."""
    below = (path for path in map(Path, folder.paths) if path.is_relative_to(home))
    return [str(other_home / path.relative_to(home)) for path in below if other_home.is_absolute()]


class Finder:
    """On meeting a folder at a new path, it adds that path to the folder's."""

    def __init__(self, app: Hippo, folders: Sequence[Folder]) -> None:
        self._app, self._folders = app, folders
        self._numbers = {inode.split()[0] for folder in folders for inode in folder.inodes}
        self._gone = [folder for folder in folders if not any(map(os.path.exists, folder.paths))]
        self.folder_of = cache(self._folder_of)
        self._real, self._moved_to = cache(self._real_paths), cache(self._moved)

    def _folder_of(self, path: str) -> Folder | None:
        if path.startswith(HASHED_FOLDER):
            return self._by_hash.get(path.removeprefix(HASHED_FOLDER))
        if path.startswith(DASHED_FOLDER):
            # `shop-old` may be `shop/old`. In doubt, it is excluded.
            name = _dashed(path.removeprefix(DASHED_FOLDER))
            return next((f for start, f in self._by_dashes.items() if name.startswith(start)), None)
        if not os.path.isabs(path):
            return None
        path = os.path.normpath(path)
        there = next(filter(os.path.exists, _upwards(path)), os.sep)
        rest = path[len(there) :].lstrip(os.sep)
        for way in dict.fromkeys((path, *(os.path.join(r, rest) for r in self._real(there)))):
            for above in _upwards(way.rstrip(os.sep) or os.sep):
                if folder := self._by_name.get(folded(above)) or self._moved_to(above):
                    return folder
        return None

    def _real_paths(self, path: str) -> list[str]:
        """Without links, and then in the repository's main working copy."""
        real = Path(os.path.realpath(path))
        folder = real if os.path.isdir(real) else real.parent
        # Unless every plugin can tell, a worktree of an excluded project would pass for another.
        self._app.plugins.call_as(OnFailure.STOP, hippo_checkout, folder)
        return [str(real), str(self._app.in_main_checkout(folder) / real.relative_to(folder))]

    def _moved(self, path: str) -> Folder | None:
        try:
            number = str(os.stat(path).st_ino)
        except (OSError, ValueError):
            return None
        inode = inode_of(path) if number in self._numbers else None
        for folder in self._folders:
            if inode in folder.inodes or (folder in self._gone and _resembles(path, folder)):
                _look_at(folder, os.path.realpath(path))
                return folder
        return None

    @cached_property
    def _by_name(self) -> dict[str, Folder]:
        from hippo_core.redaction import redact

        # Turns are stored redacted, and a cloud drive's path has an email address in it.
        return {
            folded(spelling): folder
            for folder in self._folders
            for path in folder.paths
            for spelling in (path, redact(path))
        }

    @cached_property
    def _by_dashes(self) -> dict[str, Folder]:
        return {
            _dashed(spelling): folder
            for folder in self._folders
            for path in folder.paths
            for spelling in (normalize("NFC", path), normalize("NFD", path))
        }

    @cached_property
    def _by_hash(self) -> dict[str, Folder]:
        return {
            sha256(os.fsencode(inner)).hexdigest(): folder
            for folder in self._folders
            for path in folder.paths
            for inner in _with_subfolders(path)
        }


def _dashed(path: str) -> str:
    return re.sub("[^a-z0-9]+", "-", f"/{path.lower()}/")


def _upwards(path: str) -> Iterator[str]:
    yield path
    while path != (path := os.path.dirname(path)):
        yield path


def _resembles(path: str, folder: Folder) -> bool:
    """Whether it has the folder's name and most of its contents."""
    names = {folded(os.path.basename(known)) for known in folder.paths}
    if folded(os.path.basename(path)) not in names:
        return False
    return 2 * len(folder.contents & contents_of(path)) > len(folder.contents)


def _with_subfolders(path: str) -> Iterator[str]:
    yield path
    for above, names, _ in os.walk(path):
        yield from (os.path.join(above, name) for name in names)
        is_deep = above.count(os.sep) - path.count(os.sep) >= _HASHED_DEPTH - 1
        names[:] = [] if is_deep else [n for n in names if n not in (".git", "node_modules")]
