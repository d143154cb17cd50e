"""Reads an agent's SQLite database, live or not, and leaves its folder exactly as it was."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from hippo_core.errors import HippoError
from hippo_core.sources import Transcript

if TYPE_CHECKING:
    from sqlite3 import Connection

CHUNK_BYTES = 4 << 20
"""End a chunk once its records have this many."""
MAX_RECORD_BYTES = 32 << 20
_LOCK_SECONDS = 0.2
_WAL_FLAG_AT = 18


def within_limit(record: bytes) -> bytes:
    """Raises `UnusableRecordError` for one of more than `MAX_RECORD_BYTES`."""
    if len(record) > MAX_RECORD_BYTES:
        from hippo_agent_kit.decoding import UnusableRecordError

        raise UnusableRecordError(f"record over {MAX_RECORD_BYTES >> 20} MiB")
    return record


@contextmanager
def reading(path: Path) -> Iterator[Connection]:
    """One consistent view of the database. Raises `HippoError` with the cause."""
    import sqlite3  # Most machines have no such database, and every ingest loads this module.

    path = path.resolve()
    before, options = _state(path), _options(path)
    try:
        uri = f"{path.as_uri()}?{options}"
        with closing(sqlite3.connect(uri, uri=True, timeout=_LOCK_SECONDS)) as db:
            db.text_factory = lambda text: text.decode(errors="replace")
            db.execute("BEGIN")
            yield db
    except sqlite3.Error as error:
        raise HippoError(_cause(str(error))) from None
    if "immutable" in options and _state(path) != before:
        raise HippoError("the database changed while it was read; run `hippo ingest` again")


def sessions_in(path: Path, query: str) -> list[Transcript]:
    """A transcript for each row of `query`: a session's id, its number of records, its stamp.

    A database that cannot be read gives one transcript that says why.
    """
    try:
        size = _state(path)[0] + _log_bytes(path)
        with reading(path) as db:
            rows = db.execute(query).fetchall()
    except (HippoError, OSError) as error:
        return [Transcript(path, "", problem=str(error))]
    records = sum(row[1] for row in rows) or 1
    return [Transcript(path, ascii(row[1:]), size * row[1] // records, str(row[0])) for row in rows]


def columns(db: Connection, table: str) -> set[str]:
    """Empty if there is no such table."""
    return {name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))}


def _options(path: Path) -> str:
    """Even a read-only connection makes -wal and -shm files, and writes to the latter."""
    if os.path.exists(f"{path}-wal") and os.path.exists(f"{path}-shm"):
        return "mode=ro&readonly_shm=1"
    if _log_bytes(path):
        raise HippoError(
            "the database is half-written (a -wal file without its -shm); start its agent once"
        )
    with path.open("rb") as file:
        uses_log = file.read(_WAL_FLAG_AT + 1)[_WAL_FLAG_AT:] == b"\2"
    # Without a log nobody has it open, so it needs no lock.
    return "mode=ro&immutable=1" if uses_log else "mode=ro"


def _log_bytes(path: Path) -> int:
    try:
        return os.stat(f"{path}-wal").st_size
    except FileNotFoundError:
        return 0


def _state(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _cause(message: str) -> str:
    if "locked" in message or "locking" in message:
        return "the database is locked; run `hippo ingest` again later"
    if message.startswith(("no such table", "no such column", "malformed database schema")):
        return f"the database has a newer or unknown schema ({message}); update hippo"
    return f"the database is damaged or half-written ({message}); start its agent once"
