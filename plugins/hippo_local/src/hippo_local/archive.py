"""The SQLite archive: its format, and how rows become records."""

import sqlite3
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import zstandard

from hippo_core.databases import Database, open_database
from hippo_core.records import NewerFormatError, check_version
from hippo_core.storage import Redacted, Session, Turn

FORMAT = 1

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE sessions (
    id TEXT PRIMARY KEY, agent TEXT NOT NULL, parent TEXT, forked_from TEXT, cwd TEXT,
    project TEXT, branch TEXT, title TEXT,
    input_tokens INTEGER NOT NULL DEFAULT 0, output_tokens INTEGER NOT NULL DEFAULT 0,
    task TEXT, started INTEGER, ended INTEGER,
    turns INTEGER NOT NULL DEFAULT 0, revision INTEGER NOT NULL DEFAULT 0,
    scrubbed INTEGER NOT NULL DEFAULT 0, owner TEXT, elsewhere INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX sessions_by_revision ON sessions (revision);
-- Ids never repeat, so the highest one in the search index says how far it has got.
CREATE TABLE turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL, ordinal INTEGER NOT NULL,
    identity INTEGER NOT NULL, role TEXT NOT NULL, origin TEXT NOT NULL, ts INTEGER NOT NULL,
    tool_name TEXT, failed INTEGER NOT NULL, copied INTEGER NOT NULL,
    slot INTEGER NOT NULL, scrubbed INTEGER NOT NULL,
    text BLOB NOT NULL, -- TEXT when short, else a zstd frame
    UNIQUE (session, ordinal)
);
CREATE INDEX turns_by_identity ON turns (identity);
CREATE INDEX scrubbed_turns ON turns (slot) WHERE scrubbed;
CREATE TABLE mentions (
    session TEXT, ordinal INTEGER, action TEXT, target TEXT,
    PRIMARY KEY (session, ordinal, action, target)
) WITHOUT ROWID;
CREATE TABLE bookmarks (key TEXT PRIMARY KEY, stamp TEXT NOT NULL, state TEXT NOT NULL);
CREATE TABLE forgotten (id TEXT PRIMARY KEY);
-- `folder` holds the search index; `stale` says that it has text which the archive has not.
CREATE TABLE search (folder TEXT NOT NULL, stale INTEGER NOT NULL);
INSERT INTO search VALUES ('', 1);
PRAGMA user_version = {FORMAT};
COMMIT;
"""

SESSION_COLUMNS = (
    "id, agent, parent, forked_from, cwd, project, branch, title, input_tokens, output_tokens, "
    "task, started, ended, turns, revision, owner, elsewhere, scrubbed"
)
TURN_COLUMNS = "session, ordinal, role, origin, ts, text, tool_name, failed, copied"
ORIGINAL = "origin != 'system' AND NOT copied"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_WORTH_COMPRESSING = 256


def open_to_read(file: Path) -> Database[sqlite3.Connection] | None:
    """None if there is no archive yet."""
    if not file.exists():
        return None
    connect = partial(sqlite3.connect, uri=True, isolation_level=None, check_same_thread=False)
    database: Database[sqlite3.Connection] = open_database(file, connect)
    if _format(database.connection, file) == 0:
        database.connection.close()
        return None
    return database


def open_to_write(file: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(file, isolation_level=None, check_same_thread=False)
    if _format(connection, file) == 0:
        connection.execute("PRAGMA page_size = 8192")
        connection.execute("PRAGMA journal_mode = WAL")
        connection.executescript(_SCHEMA)
    return connection


def _format(connection: sqlite3.Connection, file: Path) -> int:
    found: int = connection.execute("PRAGMA user_version").fetchone()[0]
    try:
        check_version(found, FORMAT, file)
    except NewerFormatError:
        connection.close()
        raise
    return found


def milliseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


def pack(text: str, compressor: zstandard.ZstdCompressor) -> str | bytes:
    return text if len(text) < _WORTH_COMPRESSING else compressor.compress(text.encode())


def unpack(stored: str | bytes) -> Redacted:
    return Redacted(stored if isinstance(stored, str) else zstandard.decompress(stored).decode())


def session_from(row: Any) -> Session:
    values = list(row)
    for place in (11, 12):
        if (at := values[place]) is not None:
            values[place] = _EPOCH + at * _MILLISECOND
    values[16:] = bool(row[16]), bool(row[17])
    return Session(*values)


def turn_from(row: Any) -> Turn:
    return Turn(*turn_fields(row))


def turn_fields(row: Any) -> tuple[Any, ...]:
    *start, ts, text, tool_name, failed, copied = row
    return *start, _EPOCH + ts * _MILLISECOND, unpack(text), tool_name, bool(failed), bool(copied)
