"""Which files a backup holds. Saving and restoring go by the same rules."""

import os
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from hippo_core.files import DRAFTS
from hippo_core.workspace import Workspace

REPLACED = "replaced"
"""In the home: what `restore --replace` moved out of its way."""
SIDE_FILES = ("-wal", "-shm", "-journal")
"""What SQLite keeps beside a database."""

_LEFT_IN_HOME = ("cache", "derived", "history/search-*", "locks", "logs", "meaning", REPLACED)
_PASSING = (DRAFTS, "*.lock", *(f"*{ending}" for ending in SIDE_FILES))
_AGE_IDENTITY = re.compile(rb"^AGE-SECRET-KEY-1", re.MULTILINE)


def home_files(home: Path) -> Iterator[str]:
    """A link directly in the home is followed: people keep settings or history elsewhere."""
    for name in sorted(os.listdir(home)):
        yield from _files((home / name).resolve(), name, belongs_in_home)


def workspace_files(workspace: Workspace) -> Iterator[str]:
    """Unlike the store's listing, this has hidden files: one keeps the inbox out of git."""
    for place in workspace.personal_paths:
        if workspace.holds(path := place.rstrip("/")):
            yield from _files(workspace.root / path, path, partial(belongs_in, workspace))


def _files(place: Path, path: str, belongs: Callable[[str], bool]) -> Iterator[str]:
    if place.is_symlink():
        return
    if place.is_file() and belongs(path):
        yield path
    elif place.is_dir() and belongs(f"{path}/"):
        for inner in sorted(place.iterdir()):
            yield from _files(inner, f"{path}/{inner.name}", belongs)


def belongs_in_home(path: str) -> bool:
    left = any(fnmatchcase(f"{path}/", f"{folder}/*") for folder in _LEFT_IN_HOME)
    return not left and not _is_passing(path)


def belongs_in(workspace: Workspace, path: str) -> bool:
    personal = any(
        path.startswith(place) if place.endswith("/") else path == place
        for place in workspace.personal_paths
    )
    return personal and not path.startswith(".hippo/catalog/") and not _is_passing(path)


def is_database(head: bytes) -> bool:
    return head.startswith(b"SQLite format 3\0")


def is_identity(head: bytes) -> bool:
    return bool(_AGE_IDENTITY.search(head))


def _is_passing(path: str) -> bool:
    return any(fnmatchcase(part, name) for part in path.split("/") for name in _PASSING)
