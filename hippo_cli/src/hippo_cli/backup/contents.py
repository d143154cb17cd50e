"""Which files a backup holds. Saving and restoring go by the same rules."""

import codecs
import os
import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.files import DRAFTS
from hippo_core.hookspecs import hippo_stored_data
from hippo_core.keeping import FOLDER as KEEPS
from hippo_core.keeping import MARKERS
from hippo_core.stored_data import KEPT_IN_BACKUP, REPLACED, SEALED
from hippo_core.workspace import Workspace

SIDE_FILES = ("-wal", "-shm", "-journal")
"""What SQLite keeps beside a database."""

_LEFT_IN_HOME = ("cache", "locks", "logs", REPLACED, SEALED, KEEPS)
_PASSING = (DRAFTS, "*.lock", *(f"*{ending}" for ending in SIDE_FILES))
_AGE_KEY = re.compile(rb"(?i)AGE-SECRET-KEY-(?:PQ-)?1")

HEAD_BYTES = 64 << 10
"""How much of a file tells its kind. One comment in an age identity can take 2,000 bytes."""


class Contents:
    """Core's files and every plugin's, less what they declare to be rebuildable."""

    def __init__(self, app: Hippo) -> None:
        self.by_plugin = app.plugins.answers(hippo_stored_data)

    def home_files(self, home: Path) -> Iterator[str]:
        """A link directly in the home is followed: people keep settings or history elsewhere."""
        for name in sorted(os.listdir(home)):
            yield from _files((home / name).resolve(), name, self.belongs_in_home)

    def workspace_files(self, workspace: Workspace) -> Iterator[str]:
        """Unlike the store's listing, this has hidden files, such as a folder's own git rules."""
        for place in workspace.personal_paths:
            if workspace.holds(path := place.rstrip("/")):
                yield from _files(workspace.root / path, path, partial(self.belongs_in, workspace))

    def kept_files(self, workspace: Workspace) -> Iterator[tuple[str, Path]]:
        """What plugins store in the workspace's keep, by its name in a backup."""
        if keep := workspace.keep:
            for name in keep.own_names():
                for path in _files(keep.folder / name, name, lambda path: not _is_passing(path)):
                    yield KEPT_IN_BACKUP + path, keep.folder / path

    def belongs_in_home(self, path: str) -> bool:
        rebuildable = (folder for _, data in self.by_plugin for folder in data.rebuildable_in_home)
        return may_be_in_home(path) and not _is_below(path, rebuildable)

    def belongs_in(self, workspace: Workspace, path: str) -> bool:
        rebuildable = (
            f".hippo/{place}" for _, data in self.by_plugin for place in data.rebuildable
        )
        is_saved = _is_among(path, workspace.personal_paths) and not _is_among(path, rebuildable)
        return is_saved and not _is_passing(path) and not path.startswith(f"{MARKERS}/")


def _files(place: Path, path: str, belongs: Callable[[str], bool]) -> Iterator[str]:
    if place.is_symlink():
        return
    if place.is_file() and belongs(path):
        yield path
    elif place.is_dir() and belongs(f"{path}/"):
        for inner in sorted(place.iterdir()):
            yield from _files(inner, f"{path}/{inner.name}", belongs)


def may_be_in_home(path: str) -> bool:
    """Whether any backup could hold it, whichever plugins were installed then."""
    return not _is_below(path, _LEFT_IN_HOME) and not _is_passing(path)


def _is_below(path: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(f"{path}/", f"{folder}/*") for folder in patterns)


def _is_among(path: str, places: Iterable[str]) -> bool:
    return any(path.startswith(place) if place.endswith("/") else path == place for place in places)


def is_database(head: bytes) -> bool:
    return head.startswith(b"SQLite format 3\0")


def is_identity(head: bytes) -> bool:
    """A plugin's line need be no secret, so it does not cost a file with other text its place."""
    lines = [line.strip() for line in head.removeprefix(codecs.BOM_UTF8).splitlines()]
    keys = [line for line in lines if line and not line.startswith(b"#")]
    is_plugins = bool(keys) and all(key.startswith(b"AGE-PLUGIN-") for key in keys)
    return is_plugins or any(map(_AGE_KEY.match, keys))


def _is_passing(path: str) -> bool:
    return any(fnmatchcase(part, name) for part in path.split("/") for name in _PASSING)
