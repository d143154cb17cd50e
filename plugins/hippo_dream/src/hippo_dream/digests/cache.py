"""The digests' entries by search term, so that a search reads only the files that changed."""

import json
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.storage import Scope
from hippo_core.terms import TERMS_VERSION, index_terms
from hippo_core.workspace import Workspace
from hippo_dream.digests.entry import Entry
from hippo_dream.stored import DIGEST_CACHES, DIGESTS

_FILE = "derived/digests-1/terms.sqlite"
_SCHEMA = """
PRAGMA secure_delete = ON;
PRAGMA temp_store = MEMORY;
CREATE TABLE IF NOT EXISTS files (name BLOB PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS entries (
    number INTEGER PRIMARY KEY, file BLOB NOT NULL, session TEXT NOT NULL, at REAL, data TEXT
);
CREATE INDEX IF NOT EXISTS entries_by_session ON entries (session, at);
CREATE TABLE IF NOT EXISTS postings (
    term TEXT, number INTEGER, PRIMARY KEY (term, number)
) WITHOUT ROWID;
"""
_AMONG = "IN (SELECT value FROM json_each(?))"
_WAIT_SECONDS = 1

Files = Mapping[bytes, tuple[Workspace, str, str]]
"""By its full name, each digest's workspace, path and stamp."""


def digest_files(workspaces: Iterable[Workspace]) -> Files:
    found = {}
    for workspace in workspaces:
        store, root = workspace.store, bytes(workspace.root)
        offer = getattr(store, "stamps", None)
        stamps = offer(DIGESTS) if offer else dict.fromkeys(store.walk(DIGESTS))
        for path, stamp in stamps.items():
            stamp = zlib.crc32(store.read(path) or b"") if stamp is None else stamp
            name = b"%s/%s" % (root, path.encode(errors="replace"))
            found[name] = workspace, path, f"{TERMS_VERSION} {stamp}"
    return found


def drop_cache(app: Hippo) -> None:
    import shutil

    for folder in app.home.glob(DIGEST_CACHES):
        with suppress(FileNotFoundError):
            shutil.rmtree(folder)


def drop_from_cache(app: Hippo, sessions: Collection[str]) -> None:
    """After their digests have changed. That spares the next search reading all the others."""
    if (file := app.home / _FILE).exists():
        try:
            with closing(_connect(file)) as database, database:
                database.executescript(f"{_SCHEMA} BEGIN IMMEDIATE;")
                held = f"SELECT file FROM entries WHERE session {_AMONG}"
                _remove(database, {name for (name,) in database.execute(held, [_listed(sessions)])})
        except sqlite3.Error:
            drop_cache(app)


class Cache:
    """Answers only for the entries of `sessions`, each given with the time of its last turn."""

    def __init__(
        self, app: Hippo, files: Files, sessions: Mapping[str, float], scope: Scope
    ) -> None:
        self._database = _current(app, files)
        self._run = self._database.execute
        self._run("CREATE TEMP TABLE shown (number INTEGER PRIMARY KEY, at REAL)")
        self.total = self._run(
            "INSERT INTO shown SELECT number, coalesce(at, value) AS time "
            "FROM json_each(?) CROSS JOIN entries ON session = key "
            "WHERE time BETWEEN coalesce(?, time) AND coalesce(?, time)",
            (json.dumps(sessions), *(t and t.timestamp() for t in (scope.since, scope.until))),
        ).rowcount

    def __del__(self) -> None:
        """A search has no end at which to close it."""
        with suppress(AttributeError):
            self._database.close()

    def frequencies(self, terms: Collection[str]) -> dict[str, int]:
        holders = "SELECT count(*) FROM postings CROSS JOIN shown USING (number) WHERE term = value"
        return dict(self._run(f"SELECT value, ({holders}) FROM json_each(?)", [_listed(terms)]))

    def weightiest(
        self, weights: Mapping[str, float], require: Collection[str], limit: int
    ) -> Iterator[Entry]:
        best = f"""
            SELECT number, at, sum(value) AS weight FROM json_each(?)
            CROSS JOIN postings ON term = key CROSS JOIN shown USING (number)
            GROUP BY number HAVING sum(term {_AMONG}) = ? ORDER BY weight DESC, at DESC LIMIT ?
        """
        asked = json.dumps({**dict.fromkeys(require, 0), **weights})
        return self._entries(best, asked, _listed(require), len(set(require)), limit)

    def newest(self, limit: int) -> Iterator[Entry]:
        return self._entries("SELECT number, at FROM shown ORDER BY at DESC LIMIT ?", limit)

    def _entries(self, chosen: str, *values: object) -> Iterator[Entry]:
        rows = f"SELECT chosen.at, data FROM ({chosen}) AS chosen CROSS JOIN entries USING (number)"
        for at, data in self._run(rows, values).fetchall():
            yield Entry(*json.loads(data))._replace(at=datetime.fromtimestamp(at, UTC))


def _current(app: Hippo, files: Files) -> sqlite3.Connection:
    """In memory if the file is busy, damaged or in a sandbox."""
    file = app.home / _FILE
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if not file.exists():
            file.touch(mode=0o600)
        return _caught_up(app, _connect(file), files)
    except (OSError, sqlite3.OperationalError):
        memory = _connect(":memory:")
        address = f"{file.absolute().as_uri()}?mode=ro"
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, 0, uri=True)) as stored:
            # A backup would wait for a writer without end, so take the read lock first.
            stored.execute("BEGIN")
            stored.execute("SELECT count(*) FROM files")
            stored.backup(memory)
    except sqlite3.DatabaseError:
        memory = _connect(":memory:")
        with suppress(OSError):
            drop_cache(app)
    return _caught_up(app, memory, files)


def _connect(file: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(file, _WAIT_SECONDS, isolation_level=None, check_same_thread=False)


def _caught_up(app: Hippo, database: sqlite3.Connection, files: Files) -> sqlite3.Connection:
    try:
        database.executescript(_SCHEMA)
        wanted = {name: stamp for name, (*_, stamp) in files.items()}
        if dict(database.execute("SELECT * FROM files")) != wanted:
            with database:
                database.execute("BEGIN IMMEDIATE")
                held = dict(database.execute("SELECT * FROM files"))
                _remove(database, {name for name in held if held[name] != wanted.get(name)})
                _add(app, database, {n: files[n] for n in files if held.get(n) != wanted[n]})
    except BaseException:
        database.close()
        raise
    return database


def _remove(database: sqlite3.Connection, names: Collection[bytes]) -> None:
    if names:
        rows = database.execute("SELECT number, file FROM entries")
        numbers = _listed([number for number, file in rows if file in names])
        for table in ("postings", "entries"):
            database.execute(f"DELETE FROM {table} WHERE number {_AMONG}", [numbers])
        database.executemany("DELETE FROM files WHERE name = ?", [(name,) for name in names])


def _add(app: Hippo, database: sqlite3.Connection, files: Files) -> None:
    from hippo_dream.digests.record import digest_at

    postings: list[tuple[str, int]] = []
    for name, (workspace, path, stamp) in files.items():
        # One that cannot be read is not noted, so that every search warns of it.
        with app.as_warning():
            digest = digest_at(workspace, path)
            for entry in digest.entries() if digest else ():
                data = json.dumps(entry._replace(at=None))
                row = name, entry.session, entry.at and entry.at.timestamp(), data
                added = database.execute("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?)", row)
                terms = set(index_terms(entry.text, prose=True).split())
                postings += [(term, added.lastrowid or 0) for term in terms]
            database.execute("INSERT INTO files VALUES (?, ?)", (name, stamp))
    database.executemany("INSERT INTO postings VALUES (?, ?)", sorted(postings))


def _listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))
