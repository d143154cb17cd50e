"""The file that holds one project's trail. All of it can be derived again."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.databases import copy_database, remove_database
from hippo_core.errors import is_denied
from hippo_core.terms import TERMS_VERSION
from hippo_core.watching import checksum

# Raise the number whenever the tables or a rule for filling them changes.
_FOLDER = "derived/trail-1"
_TABLES = """
PRAGMA secure_delete = ON;
PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS sessions (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, basis TEXT, ended REAL, landed INTEGER, judged TEXT
);
CREATE INDEX IF NOT EXISTS sessions_by_end ON sessions (ended);
CREATE TABLE IF NOT EXISTS labels (
    kind TEXT, name TEXT, session INTEGER REFERENCES sessions ON DELETE CASCADE, path TEXT,
    PRIMARY KEY (kind, name, session, path)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS labels_by_session ON labels (session, kind);
CREATE TABLE IF NOT EXISTS items (
    number INTEGER PRIMARY KEY, session INTEGER REFERENCES sessions ON DELETE CASCADE,
    id TEXT, kind TEXT, ask INTEGER, reply INTEGER, answer INTEGER,
    text TEXT, size INTEGER, files TEXT
);
CREATE INDEX IF NOT EXISTS items_by_session ON items (session);
CREATE INDEX IF NOT EXISTS items_by_id ON items (id);
CREATE TABLE IF NOT EXISTS terms (
    term TEXT, item INTEGER REFERENCES items ON DELETE CASCADE, weight REAL,
    PRIMARY KEY (term, item)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS terms_by_item ON terms (item);
CREATE TABLE IF NOT EXISTS lines (
    session INTEGER REFERENCES sessions ON DELETE CASCADE, path TEXT, text TEXT,
    removed_by INTEGER REFERENCES sessions ON DELETE SET NULL
);
CREATE INDEX IF NOT EXISTS lines_by_session ON lines (session);
CREATE INDEX IF NOT EXISTS lines_by_path ON lines (path);
CREATE INDEX IF NOT EXISTS lines_by_remover ON lines (removed_by);
"""
AMONG = "IN (SELECT value FROM json_each(?))"


def file_of(app: Hippo, project: str) -> Path:
    name = checksum(f"{project}\n{app.config.index}\n{TERMS_VERSION}").hex()
    return app.home / _FOLDER / f"{name}.sqlite"


def open_to_read(file: Path) -> sqlite3.Connection:
    """An empty trail where there is no file."""
    if not file.exists():
        return _with_tables(sqlite3.connect(":memory:", check_same_thread=False))
    address = f"{file.absolute().as_uri()}?mode=ro"
    return sqlite3.connect(address, timeout=1, uri=True, check_same_thread=False)


def open_copy(file: Path) -> sqlite3.Connection:
    """It starts with whatever can be read there."""
    copy = sqlite3.connect(":memory:", check_same_thread=False)
    with suppress(sqlite3.Error):
        copy_database(file, copy, sqlite3.connect, "sessions")
    return _with_tables(copy)


@contextmanager
def writing(app: Hippo, file: Path, *, wait: float = 30) -> Iterator[sqlite3.Connection]:
    """Raises `OSError` or `sqlite3.Error`."""
    app.make_home()
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not file.exists():
        file.touch(0o600)
    with closing(sqlite3.connect(file, timeout=wait)) as database:
        yield _with_tables(database)


@contextmanager
def unless_unwritable(app: Hippo) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        if not is_denied(error):
            app.warn(
                f"cannot keep {app.home / _FOLDER} current: {error}; run `hippo ingest --full`"
            )


def erase(app: Hippo, statement: str, *values: object, clean: Callable[[str], str] = str) -> None:
    """Run it on every project's trail. One that cannot take it, or is then empty, is removed."""
    for file in app.home.glob("derived/trail-*/*.sqlite"):
        is_needed = False
        with suppress(sqlite3.Error):
            if file.parent == app.home / _FOLDER:
                with writing(app, file) as database, database:
                    database.create_function("clean", 1, clean)
                    database.execute(statement, values)
                    is_needed = bool(database.execute("SELECT 1 FROM sessions LIMIT 1").fetchall())
        if not is_needed:
            remove_database(file)


def exist(app: Hippo) -> bool:
    return (app.home / _FOLDER).exists()


def is_damaged(file: Path) -> bool:
    try:
        with closing(open_to_read(file)) as database:
            database.execute("PRAGMA quick_check(sessions)").fetchall()
    except sqlite3.DatabaseError as error:
        return type(error) is sqlite3.DatabaseError
    return False


def _with_tables(database: sqlite3.Connection) -> sqlite3.Connection:
    database.executescript(_TABLES)
    return database
