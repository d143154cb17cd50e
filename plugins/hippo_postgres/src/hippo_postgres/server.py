"""The connection: made on first use, never waited on for ever, and explained without its DSN."""

from __future__ import annotations

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hippo_core.errors import HippoError
from hippo_core.records import NewerFormatError, check_version

if TYPE_CHECKING:
    import psycopg

    Connection = psycopg.Connection[Any]

FORMAT = 1
TIMEOUT_SECONDS = 60
LONG_TIMEOUT_SECONDS = 3600
"""For work on all of a person's history."""

_DEFAULTS = {"connect_timeout": 5, "keepalives_idle": 30, "application_name": "hippo"}
# With the keepalives, the server frees the locks of a machine that vanished within a minute.
_SESSION = """
SET search_path = hippo; SET timezone = 'UTC'; SET datestyle = 'ISO'; SET jit = off;
SET enable_seqscan = off; SET max_parallel_workers_per_gather = 0; SET work_mem = '32MB';
SET default_transaction_isolation = 'read committed';
SET idle_in_transaction_session_timeout = '50s';
SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
"""
# libpq's own messages repeat parts of the DSN, and of its password when that is badly escaped.
_CAUSES = {
    "refused": "the connection was refused",
    "timeout": "it did not answer",
    "password": "the password is wrong or missing",
    "pg_hba": "pg_hba.conf does not admit you",
    "does not exist": "the role or the database does not exist",
    "resolve": "its host name is unknown",
    "certificate": "its certificate was not accepted",
    "SSL": "TLS could not be set up",
    "too many": "it has too many connections",
    "database system is": "it is starting or stopping",
}


class Server:
    def __init__(self, variable: str) -> None:
        self._variable = variable
        self._connection: Connection | None = None
        self._lock = threading.RLock()

    def another(self) -> Server:
        """For work that needs a connection of its own."""
        return Server(self._variable)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def rows(self, sql: str, *values: object) -> list[Any]:
        """Read. A connection that was kept may have died meanwhile, so that gets a second try."""
        with self._lock:
            if self._connection:
                with suppress(_CutError), self._connected() as db:
                    return db.execute(sql, values).fetchall()
            with self._connected() as db:
                return db.execute(sql, values).fetchall()

    @contextmanager
    def transaction(self, seconds: float | None = None) -> Iterator[Connection]:
        with self._connected(seconds) as db, db.transaction():
            yield db

    @contextmanager
    def _connected(self, seconds: float | None = None) -> Iterator[Connection]:
        with self._lock:
            fresh = self._connection is None
            db = self._connection = self._connection or self._connect()
            with self._time_limit(db, seconds or TIMEOUT_SECONDS):
                if fresh and not self._is_set_up(db):
                    self.close()
                    raise HippoError(
                        "the database has no hippo schema; its owner runs `hippo postgres init`"
                    )
                yield db

    def set_up(self) -> bool:
        """Create the schema, and say whether it was missing."""
        with self._connect() as db, self._time_limit(db, TIMEOUT_SECONDS):
            if self._is_set_up(db):
                return False
            if db.info.parameter_status("server_encoding") != "UTF8":
                raise HippoError("the database is not in UTF-8; create it with ENCODING 'UTF8'")
            if not db.execute("SELECT to_regrole('hippo_member')").fetchall()[0][0]:
                raise HippoError("the role hippo_member is missing; run `CREATE ROLE hippo_member`")
            with db.transaction():
                db.execute(Path(__file__).with_name("schema.sql").read_bytes())
        return True

    def _is_set_up(self, db: Connection) -> bool:
        from psycopg.errors import UndefinedTable

        try:
            answers = db.execute(f"SELECT version FROM hippo.format; {_SESSION}")
            check_version(answers.fetchall()[0][0], FORMAT, "the database")
        except UndefinedTable:
            return False
        except NewerFormatError:
            self.close()
            raise
        return True

    def _connect(self) -> Connection:
        if not (dsn := os.environ.get(self._variable, "").strip()):
            raise HippoError(f"{self._variable} is not set; put the PostgreSQL DSN in it")
        import psycopg
        from psycopg.conninfo import conninfo_to_dict

        try:
            given: dict[str, Any] = _DEFAULTS | conninfo_to_dict(dsn) | {"client_encoding": "UTF8"}
            if any(map(given.get, ("host", "hostaddr", "service"))):
                return psycopg.connect(autocommit=True, prepare_threshold=None, **given)
        except (psycopg.ProgrammingError, UnicodeError):
            pass
        except psycopg.Error as error:
            cause = next((c for sign, c in _CAUSES.items() if sign in str(error)), "no connection")
            raise HippoError(
                f"cannot reach PostgreSQL: {cause}; check the server and {self._variable}"
            ) from None
        raise HippoError(
            f"{self._variable} is not a DSN with a host; write postgresql://ROLE@HOST/DATABASE"
        )

    @contextmanager
    def _time_limit(self, db: Connection, seconds: float) -> Iterator[None]:
        import psycopg

        # libpq has no time limit on an answer, but it notices a socket that is shut.
        duplicate, late = socket.socket(fileno=os.dup(db.fileno())), threading.Event()

        def hang_up() -> None:
            late.set()
            with suppress(OSError):
                duplicate.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(seconds, hang_up)
        timer.daemon = True
        timer.start()
        try:
            yield
        except (psycopg.Error, UnicodeEncodeError) as error:
            cut = db.closed
            self.close()
            if late.is_set():
                raise HippoError(
                    f"PostgreSQL did not answer in {seconds:g} seconds; try again when it does"
                ) from None
            if cut:
                raise _CutError("the connection to PostgreSQL was cut; try again") from None
            hint = "mend that and try again"
            if isinstance(error, psycopg.errors.InsufficientPrivilege):
                hint = "use a role in hippo_member or, for `init`, the database's owner"
            raise HippoError(f"PostgreSQL refused: {str(error).splitlines()[0]}; {hint}") from None
        finally:
            timer.cancel()
            duplicate.close()


class _CutError(HippoError):
    pass
