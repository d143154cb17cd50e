"""Opens one of hippo's SQLite files, also where nothing may be written beside it."""

from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from hippo_core.errors import is_denied


class _Connection(Protocol):
    def execute(self, statement: str, /) -> Any: ...
    def close(self) -> None: ...


_Opened = TypeVar("_Opened", bound=_Connection)
_State = list[tuple[int, int]]


class Database(NamedTuple, Generic[_Opened]):
    connection: _Opened
    path: Path
    state: _State | None = None
    """The files' sizes and times, if the connection cannot follow other processes' writes."""

    @property
    def is_outdated(self) -> bool:
        """Whether to open it again. What a sandbox sees as read-only, others may still write."""
        return self.state is not None and self.state != _state(self.path)


def open_database(path: Path, connect: Callable[[str], _Opened]) -> Database[_Opened]:
    """Open a file that exists. `connect` is `sqlite3.connect` with `uri=True` and your options."""
    address = path.absolute().as_uri()
    connection = connect(f"{address}?mode=rw")
    try:
        connection.execute("PRAGMA user_version").fetchall()
        return Database(connection, path)
    except Exception as error:
        connection.close()
        if not (is_denied(error) or getattr(error, "sqlite_errorname", "") == "SQLITE_CANTOPEN"):
            raise
    # SQLite could not make the -wal or -shm file, so no other process has the database open.
    state = _state(path)
    has_log = len(state) > 1 and state[1][0] > 0
    connection = connect(f"{address}?{'mode=ro&vfs=unix-none' if has_log else 'immutable=1'}")
    # This keeps the log's index in memory, in place of the -shm file.
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return Database(connection, path, state)


def copy_database(path: Path, copy: object, connect: Callable[..., Any], table: str) -> None:
    """Fill the connection `copy` from the file. `connect` is `sqlite3.connect`.

    Raises SQLite's error at once if the file is missing, locked or damaged, or lacks `table`.
    """
    with closing(connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=0)) as kept:
        # A backup would wait for a writer without end, so take the read lock first.
        kept.execute("BEGIN")
        kept.execute(f"SELECT 1 FROM {table}")
        kept.backup(copy)


def remove_database(path: Path) -> None:
    """With its journal, which would otherwise be played back into the next file of that name."""
    path.unlink(missing_ok=True)
    Path(f"{path}-journal").unlink(missing_ok=True)


def _state(path: Path) -> _State:
    state = []
    for file in (path, Path(f"{path}-wal")):
        with suppress(FileNotFoundError):
            status = file.stat()
            state.append((status.st_size, status.st_mtime_ns))
    return state
