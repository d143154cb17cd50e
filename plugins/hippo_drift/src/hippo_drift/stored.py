"""The file in which a repository's past and the words of its files are kept, as checksums."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from hippo_core.app import Hippo
from hippo_core.errors import is_denied
from hippo_core.stored_data import StoredData

if TYPE_CHECKING:
    from sqlite3 import Connection

# Raise the number whenever the tables, or a rule for reading code or proving a rename, changes.
_FOLDER = "derived/drift-1"
_WAIT_SECONDS, _HURRIED_WAIT_SECONDS = 60, 0.1
_LARGEST_HURRIED_COPY = 50 << 20
_TABLES = """
PRAGMA synchronous = OFF;
PRAGMA cache_size = -64000;
CREATE TABLE IF NOT EXISTS commits (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, is_merge INTEGER, has_gap INTEGER
);
CREATE TABLE IF NOT EXISTS changes (
    number INTEGER PRIMARY KEY, of_commit INTEGER, path TEXT, before TEXT, after TEXT
);
CREATE INDEX IF NOT EXISTS by_commit ON changes (of_commit);
CREATE INDEX IF NOT EXISTS by_path ON changes (path);
CREATE TABLE IF NOT EXISTS lost (
    word INTEGER, change INTEGER, PRIMARY KEY (word, change)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS words (version TEXT PRIMARY KEY, checksums BLOB);
CREATE TABLE IF NOT EXISTS state (key TEXT PRIMARY KEY, value TEXT);
"""
_Answer = TypeVar("_Answer")


class DerivedDrift(StoredData):
    rebuildable_in_home = ("derived",)

    def forget_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        """The text may be a path or a new name. The next run reads the repository again."""
        for file in app.home.glob("derived/drift-*/*"):
            file.unlink(missing_ok=True)


def file_of(app: Hippo, git_folder: Path, boundary: bytes) -> Path:
    """A shallow clone's commits read differently once its `boundary` moves."""
    from hashlib import sha256

    repository, depth = (sha256(key).hexdigest() for key in (bytes(git_folder), boundary))
    return app.home / _FOLDER / f"{repository[:32]}-{depth[:8]}.sqlite"


def with_database(
    app: Hippo, file: Path, work: Callable[[Connection], _Answer], *, hurried: bool
) -> _Answer:
    """Where the file cannot be used, the work is done on a copy of whatever can be read there."""
    import sqlite3

    # What a hurried run can read from nothing is not worth keeping, and `doctor` writes nothing.
    if not (os.path.exists(file) if hurried else app.maintains_workspaces):
        return _on_copy(file, work)
    try:
        if not file.exists():
            _create(app, file)
        wait = _HURRIED_WAIT_SECONDS if hurried else _WAIT_SECONDS
        with closing(sqlite3.connect(file, timeout=wait)) as database:
            database.executescript(_TABLES)
            return work(database)
    except TimeoutError:
        raise
    except (OSError, sqlite3.Error) as error:
        if type(error) is sqlite3.DatabaseError:
            with suppress(OSError):  # A damaged file is made again by the next run.
                file.unlink()
        elif not (hurried or is_denied(error)):
            app.warn(f"cannot keep the repository's past in {file.parent}: {error}")
    if hurried and os.path.exists(file) and file.stat().st_size > _LARGEST_HURRIED_COPY:
        raise TimeoutError
    return _on_copy(file, work)


def _on_copy(file: Path, work: Callable[[Connection], _Answer]) -> _Answer:
    import sqlite3

    from hippo_core.databases import copy_database

    with closing(sqlite3.connect("")) as copy:
        with suppress(sqlite3.Error):
            copy_database(file, copy, sqlite3.connect, "state")
        copy.executescript(_TABLES)
        return work(copy)


def _create(app: Hippo, file: Path) -> None:
    app.make_home()
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for other in file.parent.glob(f"{file.name.partition('-')[0]}-*"):
        if not other.name.startswith(file.name):
            other.unlink(missing_ok=True)
    file.touch(0o600)
