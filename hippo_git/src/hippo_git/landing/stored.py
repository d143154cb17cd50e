"""The file in which what was derived from one repository is kept."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from hippo_core.app import Hippo
from hippo_core.stored_data import StoredData

if TYPE_CHECKING:
    from sqlite3 import Connection

# Raise the number whenever the tables, a fingerprint or a rule for reading or judging changes.
_FOLDER = "derived/work-1"
_WAIT_SECONDS = 60
_TABLES = """
PRAGMA secure_delete = ON;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS state (value TEXT);
CREATE TABLE IF NOT EXISTS commits (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS changes (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    of_commit TEXT, time INTEGER, path TEXT, added BLOB, removed BLOB
);
CREATE TABLE IF NOT EXISTS sessions (id TEXT PRIMARY KEY, members TEXT, answer TEXT, tally TEXT);
"""


class DerivedWork(StoredData):
    rebuildable_in_home = ("derived",)

    def erase_derived(self, app: Hippo, sessions: Collection[str]) -> None:
        import json
        import sqlite3

        from hippo_core.databases import remove_database

        for file in app.home.glob("derived/work-*/*.sqlite"):
            is_needed = False
            with suppress(sqlite3.Error), closing(_connect(file)) as database, database:
                # A session's record also has its sub-agents' work.
                database.execute(
                    "DELETE FROM sessions WHERE EXISTS (SELECT 1 FROM json_each(members) "
                    "WHERE value IN (SELECT value FROM json_each(?)))",
                    (json.dumps(list(sessions)),),
                )
                is_needed = bool(database.execute("SELECT 1 FROM sessions LIMIT 1").fetchall())
            if not is_needed or file.parent != app.home / _FOLDER:
                remove_database(file)


def erase_teammates_erasures(app: Hippo) -> None:
    """A teammate's `forget` reaches the team's index, but not what was derived from it here."""
    import sqlite3

    kept: set[str] = set()
    for file in app.home.glob(f"{_FOLDER}/*.sqlite"):
        with suppress(sqlite3.Error), closing(_open_to_read(file)) as database:
            members = database.execute("SELECT value FROM sessions, json_each(members)")
            kept.update(id for (id,) in members)
    if kept and (erased := kept - {s.id for s in app.index.sessions() if not s.scrubbed}):
        with suppress(OSError):  # An ingest with nothing to read succeeds in a read-only home.
            DerivedWork().erase_derived(app, erased)


def file_of(app: Hippo, project: Path) -> Path:
    from hashlib import sha256

    return app.home / _FOLDER / f"{sha256(bytes(project)).hexdigest()[:32]}.sqlite"


def open_kept(file: Path) -> Connection:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not file.exists():
        file.touch(0o600)
    return _connect(file)


def open_copy(file: Path) -> Connection:
    """For one run, where `file` cannot be written: it starts with whatever can be read there."""
    import sqlite3

    from hippo_core.databases import copy_database

    copy = sqlite3.connect("")
    with suppress(sqlite3.Error):
        copy_database(file, copy, sqlite3.connect, "state")
    copy.executescript(_TABLES)
    return copy


def _open_to_read(file: Path) -> Connection:
    import sqlite3

    return sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True, timeout=0)


def _connect(file: Path) -> Connection:
    import sqlite3

    database = sqlite3.connect(file, timeout=_WAIT_SECONDS)
    try:
        database.executescript(_TABLES)
    except sqlite3.Error:
        database.close()
        raise
    return database
