"""A store's SQLite file: its tables, and how it is made and opened."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from hippo_core.databases import open_database
from hippo_core.errors import HippoError
from hippo_core.files import locked
from hippo_core.records import check_version

FILE = "memories.db"
VERSION = 1
WAIT_SECONDS = 30.0

# Times in `memories` are seconds since 1970. `fades` is derived, so that an index can order by it.
_SCHEMA = f"""
PRAGMA user_version = {VERSION};
CREATE TABLE memories(
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, text TEXT NOT NULL, created REAL,
    last_used REAL, half_life_days REAL, tags TEXT, pinned INTEGER, confidence TEXT, reporter TEXT,
    source TEXT, session TEXT, retrievals INTEGER, good INTEGER, bad INTEGER, status TEXT,
    merged_into TEXT, fades REAL, checksum INTEGER
);
CREATE INDEX lasting ON memories(status, pinned, fades);
CREATE INDEX fresh ON memories(status, last_used);
CREATE INDEX same_text ON memories(checksum);
CREATE INDEX merged ON memories(merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX by_session ON memories(session) WHERE session IS NOT NULL;
CREATE TABLE postings(
    term TEXT, archived INTEGER, number INTEGER, PRIMARY KEY(term, archived, number)
) WITHOUT ROWID;
CREATE TABLE deliveries(session TEXT PRIMARY KEY, memories TEXT, at TEXT);
CREATE TABLE conflicts(
    id INTEGER PRIMARY KEY AUTOINCREMENT, first TEXT, second TEXT, reason TEXT,
    status TEXT DEFAULT 'open', kept TEXT, at TEXT, UNIQUE(first, second)
);
CREATE TABLE captures(session TEXT, key TEXT, memory TEXT, at TEXT, PRIMARY KEY(session, key));
CREATE TABLE metadata(key TEXT PRIMARY KEY, value TEXT);
PRAGMA journal_mode = WAL;
"""


def create(path: Path) -> None:
    """The file appears whole, so no reader meets one without tables."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    busy = f"another hippo process is creating {path}; try again"
    with locked(path.with_suffix(".lock"), wait=WAIT_SECONDS, busy=busy):
        if not path.exists():
            draft = path.with_name(f".hippo-{os.urandom(6).hex()}.tmp")
            draft.touch(mode=0o600)
            with closing(sqlite3.connect(draft)) as connection:
                connection.executescript(f"PRAGMA synchronous = OFF; {_SCHEMA}")
            draft.replace(path)


def _connect(address: str) -> sqlite3.Connection:
    return sqlite3.connect(
        address, timeout=WAIT_SECONDS, isolation_level=None, uri=True, check_same_thread=False
    )


def connect(path: Path) -> sqlite3.Connection:
    connection = open_database(path, _connect).connection
    try:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        check_version(version, VERSION, path)
        if version < VERSION:
            raise HippoError(f"{path} is not a store of memories; move it away")
        connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
    except BaseException:
        connection.close()
        raise
    return connection
