"""The cache of one model's vectors. It holds no text, and can always be derived again."""

import hashlib
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import partial
from math import inf
from pathlib import Path

from hippo_core.databases import Database, open_database
from hippo_core.errors import BusyError, HippoError, ReadOnlyError
from hippo_core.files import writing_in
from hippo_core.storage import Scope, Session, Turn

_FILE = "vectors-1-{}.sqlite"
"""With the format's version and the model's fingerprint."""
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS texts (digest BLOB PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS sessions (id TEXT PRIMARY KEY, revision INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS turns (
    session TEXT, ordinal INTEGER, ts REAL NOT NULL, digest BLOB NOT NULL, vector BLOB NOT NULL,
    PRIMARY KEY (session, ordinal)
);
CREATE INDEX IF NOT EXISTS turns_by_digest ON turns (digest);
"""


def digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def cache_file(folder: Path, fingerprint: str) -> Path:
    return folder / _FILE.format(fingerprint)


def cache_files(folder: Path) -> list[Path]:
    return sorted(folder.glob(_FILE.format("*")))


class Vectors:
    """Each write commits by itself, so a killed process loses only the text that it was on."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._run = database.execute

    def texts(self) -> dict[bytes, bytes]:
        return dict(self._run("SELECT digest, vector FROM texts"))

    def offer_text(self, key: bytes, vector: bytes) -> None:
        """Keep it unless another process is writing; it can be embedded again."""
        with suppress(sqlite3.OperationalError):
            self._run("INSERT OR REPLACE INTO texts VALUES (?, ?)", (key, vector))

    def drop_texts(self, keys: Iterable[bytes]) -> None:
        for key in keys:
            self._run("DELETE FROM texts WHERE digest = ?", (key,))

    def forget_texts(self, texts: Iterable[str]) -> None:
        self.drop_texts(map(digest, texts))
        self._run("PRAGMA wal_checkpoint(TRUNCATE)")

    def revisions(self) -> dict[str, int]:
        """For each session that was begun, the revision that is embedded in full, or -1."""
        return dict(self._run("SELECT id, revision FROM sessions"))

    def mark(self, session: Session, *, done: bool) -> None:
        revision = session.revision if done else -1
        self._run("INSERT OR REPLACE INTO sessions VALUES (?, ?)", (session.id, revision))

    def digests(self, session: str) -> dict[int, bytes]:
        return dict(self._run("SELECT ordinal, digest FROM turns WHERE session = ?", (session,)))

    def turn_vector(self, key: bytes) -> bytes | None:
        row = self._run("SELECT vector FROM turns WHERE digest = ? LIMIT 1", (key,)).fetchone()
        return row[0] if row else None

    def put_turn(self, turn: Turn, key: bytes, vector: bytes) -> None:
        row = turn.session, turn.ordinal, turn.ts.timestamp(), key, vector
        self._run("INSERT OR REPLACE INTO turns VALUES (?, ?, ?, ?, ?)", row)

    def drop_turns(self, session: str, ordinals: Iterable[int]) -> None:
        for ordinal in ordinals:
            self._run("DELETE FROM turns WHERE session = ? AND ordinal = ?", (session, ordinal))

    def turns(self, sessions: Iterable[str], scope: Scope) -> Mapping[tuple[str, int], bytes]:
        since = scope.since.timestamp() if scope.since else -inf
        until = scope.until.timestamp() if scope.until else inf
        select = "SELECT ordinal, vector FROM turns WHERE session = ? AND ts >= ? AND ts < ?"
        return {
            (session, ordinal): vector
            for session in sessions
            for ordinal, vector in self._run(select, (session, since, until))
        }

    def forget(self, sessions: Collection[str]) -> None:
        for session in sessions:
            self._run("DELETE FROM turns WHERE session = ?", (session,))
            self._run("DELETE FROM sessions WHERE id = ?", (session,))
        if sessions:
            self._run("PRAGMA wal_checkpoint(TRUNCATE)")


def _connect(file: Path) -> sqlite3.Connection:
    # Opening may meet another process's brief lock as it closes; only writes get `wait`.
    connect = partial(sqlite3.connect, uri=True, timeout=1, isolation_level=None)
    try:
        with writing_in(file.parent):
            file.parent.mkdir(parents=True, exist_ok=True)
            if not file.exists():
                file.touch(mode=0o600)
        database: Database[sqlite3.Connection] = open_database(file, connect)
    except ReadOnlyError:
        database = Database(connect(":memory:"), file)
    if database.state is None:
        database.connection.executescript(_SCHEMA)
    return database.connection


@contextmanager
def open_vectors(file: Path, *, wait: float) -> Iterator[Vectors]:
    try:
        with closing(_connect(file)) as database:
            database.execute(f"PRAGMA busy_timeout = {int(wait * 1000)}")
            yield Vectors(database)
    except sqlite3.Error as error:
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise BusyError(f"another process is writing {file}; try again") from error
        raise HippoError(
            f"cannot use {file} ({error}); delete it and run `hippo ingest`"
        ) from error
