"""Texts from a workspace's files by search term, so that a search reads only what changed."""

import json
import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from hippo_core.app import Hippo
from hippo_core.storage import Scope
from hippo_core.terms import TERMS_VERSION, index_terms
from hippo_core.workspace import Workspace

_SCHEMA = """
PRAGMA secure_delete = ON;
PRAGMA temp_store = MEMORY;
PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS shelves (name BLOB PRIMARY KEY, stamp TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS files (
    file INTEGER PRIMARY KEY, shelf BLOB, path TEXT, stamp TEXT, UNIQUE (shelf, path)
);
CREATE TABLE IF NOT EXISTS entries (
    number INTEGER PRIMARY KEY, file INTEGER REFERENCES files ON DELETE CASCADE,
    shelf BLOB, session TEXT, agent TEXT, at REAL, data TEXT
);
CREATE INDEX IF NOT EXISTS entries_by_file ON entries (file);
CREATE INDEX IF NOT EXISTS entries_by_shelf ON entries (shelf, session, agent, at);
CREATE TABLE IF NOT EXISTS postings (
    term TEXT, number INTEGER REFERENCES entries ON DELETE CASCADE, PRIMARY KEY (term, number)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS postings_by_entry ON postings (number);
"""
_AMONG = "IN (SELECT value FROM json_each(?))"
_WAIT_SECONDS = 1


class Entry(NamedTuple):
    session: str
    agent: str | None
    at: float | None
    """None for the time that `only` gives its session."""
    text: str
    data: object
    """JSON values, which a search gives back."""


class Shelf(NamedTuple):
    """A folder of records in one workspace."""

    root: Path
    folder: str
    open: Callable[[], Workspace]
    read: Callable[[Workspace, str], Iterable[Entry]]
    is_hippos: bool = False
    """Its files are only ever replaced whole, so none has changed unless the folder has."""

    @property
    def name(self) -> bytes:
        return bytes(self.root / self.folder)


class TermCache:
    """Answers for the entries on `shelves` that the scope's agent and times allow.

    With `only`, it answers for those sessions alone. Without `keeps`, it writes nothing.
    """

    def __init__(
        self,
        app: Hippo,
        file: Path,
        shelves: Sequence[Shelf],
        scope: Scope,
        hidden: Iterable[str] = (),
        *,
        only: Mapping[str, float] | None = None,
        keeps: bool = True,
    ) -> None:
        self._database = (
            _current(app, file, shelves) if keeps else _caught_up(app, _copy(file), shelves)
        )
        self._run = self._database.execute
        self._run("CREATE TEMP TABLE shown (number INTEGER PRIMARY KEY, session TEXT, at REAL)")
        limits = _listed(hidden), *(t and t.timestamp() for t in (scope.since, scope.until))
        self._run("CREATE TEMP TABLE ends (session TEXT PRIMARY KEY, time REAL)")
        self._run("INSERT INTO ends SELECT key, value FROM json_each(?)", [json.dumps(only or {})])
        choose = f"""
            INSERT INTO shown SELECT number, session, coalesce(at, time) AS dated
            FROM entries {"LEFT" if only is None else ""} JOIN ends USING (session)
            WHERE shelf = ? AND session NOT {_AMONG}
            AND dated BETWEEN coalesce(?, dated) AND coalesce(?, dated)
            AND agent IS coalesce(?, agent)
        """
        self.total = sum(
            self._run(choose, (s.name, *limits, scope.agent)).rowcount for s in shelves
        )

    def __del__(self) -> None:
        """A search has no end at which to close it."""
        with suppress(AttributeError):
            self._database.close()

    def frequencies(self, terms: Collection[str]) -> dict[str, int]:
        holders = "SELECT count(*) FROM postings CROSS JOIN shown USING (number) WHERE term = value"
        return dict(self._run(f"SELECT value, ({holders}) FROM json_each(?)", [_listed(terms)]))

    def weightiest(
        self, weights: Mapping[str, float], require: Collection[str], limit: int
    ) -> list[Any]:
        best = f"""
            SELECT number, at, sum(value) AS weight FROM json_each(?)
            CROSS JOIN postings ON term = key CROSS JOIN shown USING (number)
            GROUP BY number HAVING sum(term {_AMONG}) = ? ORDER BY weight DESC, at DESC LIMIT ?
        """
        asked = json.dumps({**dict.fromkeys(require, 0), **weights})
        return self._data(best, asked, _listed(require), len(set(require)), limit)

    def newest(self, limit: int = -1, session_start: str = "") -> list[Any]:
        chosen = "SELECT number FROM shown WHERE substr(session, 1, ?) = ? ORDER BY at DESC LIMIT ?"
        return self._data(chosen, len(session_start), session_start, limit)

    def _data(self, chosen: str, *values: object) -> list[Any]:
        rows = self._run(f"SELECT data FROM ({chosen}) CROSS JOIN entries USING (number)", values)
        return [json.loads(data) for (data,) in rows]


def drop_sessions(file: Path, sessions: Iterable[str]) -> None:
    """Have their files read again. Raises `sqlite3.Error`."""
    with closing(_connect(file)) as database, database:
        database.executescript(f"{_SCHEMA} BEGIN IMMEDIATE; DELETE FROM shelves;")
        held = f"SELECT file FROM entries WHERE session {_AMONG}"
        database.execute(f"DELETE FROM files WHERE file IN ({held})", [_listed(sessions)])


def all_data(file: Path) -> list[Any]:
    """Of every entry, as it was last read. Nothing if the file is missing or damaged."""
    address = f"{file.absolute().as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
        return [json.loads(data) for (data,) in database.execute("SELECT data FROM entries")]
    return []


def _current(app: Hippo, file: Path, shelves: Sequence[Shelf]) -> sqlite3.Connection:
    """In memory if the file is busy, damaged or in a sandbox."""
    try:
        app.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.parent.mkdir(parents=True, exist_ok=True)
        if not file.exists():
            file.touch(mode=0o600)
        return _caught_up(app, _connect(file), shelves)
    except (OSError, sqlite3.OperationalError):
        memory = _copy(file)
    except sqlite3.DatabaseError:
        memory = _connect(":memory:")
        with suppress(OSError):
            file.unlink()
    return _caught_up(app, memory, shelves)


def _copy(file: Path) -> sqlite3.Connection:
    from hippo_core.databases import copy_database

    memory = _connect(":memory:")
    with suppress(sqlite3.Error):
        copy_database(file, memory, sqlite3.connect, "files")
    return memory


def _connect(file: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(file, _WAIT_SECONDS, isolation_level=None, check_same_thread=False)


def _caught_up(
    app: Hippo, database: sqlite3.Connection, shelves: Sequence[Shelf]
) -> sqlite3.Connection:
    try:
        database.executescript(_SCHEMA)
        noted = dict(database.execute("SELECT * FROM shelves"))
        for shelf in shelves:
            with app.as_warning():
                _catch_up(app, database, shelf, noted.get(shelf.name))
    except BaseException:
        database.close()
        raise
    return database


def _catch_up(app: Hippo, database: sqlite3.Connection, shelf: Shelf, noted: str | None) -> None:
    if (whole := _folder_stamp(shelf)) and whole == noted:
        return
    workspace = shelf.open()
    store = workspace.store
    offer = getattr(store, "stamps", None)
    stamps = offer(shelf.folder) if offer else dict.fromkeys(store.walk(shelf.folder))
    if None in stamps.values():
        whole = None
    elif (whole := whole or _stamp(zlib.crc32(ascii(stamps).encode()))) == noted:
        return
    with database:
        database.execute("BEGIN IMMEDIATE")
        held = dict(database.execute("SELECT path, stamp FROM files WHERE shelf = ?", [shelf.name]))
        remove = "DELETE FROM files WHERE shelf = ? AND path = ?"
        complete = 0
        for path, stamp in stamps.items():
            # One that cannot be read is not noted, so that every search warns of it.
            with app.as_warning():
                stamp = _stamp(zlib.crc32(store.read(path) or b"") if stamp is None else stamp)
                if held.pop(name := ascii(path), None) != stamp:
                    database.execute(remove, (shelf.name, name))
                    _add(database, shelf, name, stamp, list(shelf.read(workspace, path)))
                complete += 1
        database.executemany(remove, [(shelf.name, name) for name in held])
        whole = whole if complete == len(stamps) else None
        database.execute("INSERT OR REPLACE INTO shelves VALUES (?, ?)", (shelf.name, whole))


def _folder_stamp(shelf: Shelf) -> str | None:
    if not (shelf.is_hippos and (folder := shelf.root / shelf.folder).is_dir()):
        return None
    status = folder.lstat()
    return _stamp((status.st_ino, status.st_mtime_ns, status.st_ctime_ns))


def _stamp(value: object) -> str:
    return f"{TERMS_VERSION} {value}"


def _add(
    database: sqlite3.Connection, shelf: Shelf, path: str, stamp: str, entries: Iterable[Entry]
) -> None:
    run = database.execute
    file = run("INSERT INTO files VALUES (NULL, ?, ?, ?)", (shelf.name, path, stamp)).lastrowid
    for entry in entries:
        row = file, shelf.name, entry.session, entry.agent, entry.at, json.dumps(entry.data)
        number = run("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
        terms = _listed(set(index_terms(entry.text, prose=True).split()))
        run("INSERT INTO postings SELECT value, ? FROM json_each(?)", (number, terms))


def _listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))
