"""Reads the archive and searches it."""

import json
import sqlite3
import weakref
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hippo_core.databases import Database
from hippo_core.errors import HippoError, ReadOnlyError, is_denied
from hippo_core.files import locked, writing_in
from hippo_core.storage import Bookmark, IndexWriter, Mention, NewTurn, Scope, Session, Turn
from hippo_local import archive
from hippo_local.archive import ORIGINAL, SESSION_COLUMNS, TURN_COLUMNS
from hippo_local.states import StoredState

if TYPE_CHECKING:
    from hippo_local.search_index import SearchIndex


class LocalIndex:
    team = None

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = folder / "archive.sqlite"
        self._database: Database[sqlite3.Connection] | None = None
        self._search: list[SearchIndex] = []
        self._search_stamp: tuple[str, int] | None = None
        self._listed: tuple[object, list[Session]] = None, []

    def locked(self, *, wait: float) -> AbstractContextManager[None]:
        with writing_in(self._folder):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        busy = "another ingest is running; try again when it has finished"
        return locked(self._folder / "writer.lock", wait=wait, busy=busy)

    @contextmanager
    def writer(self, *, wait: float) -> Iterator[IndexWriter]:
        from hippo_local.writer import LocalWriter

        with self.locked(wait=wait), self._explaining():
            connection = archive.open_to_write(self._file)
            with closing(connection), LocalWriter(connection, self._folder) as writer:
                yield writer

    def bookmarks(self) -> dict[str, Bookmark]:
        rows = self._rows("SELECT key, stamp, state FROM bookmarks")
        return {key: Bookmark(key, stamp, StoredState(state)) for key, stamp, state in rows}

    def forgotten(self) -> set[str]:
        return {id for (id,) in self._rows("SELECT id FROM forgotten")}

    def export(self, session: str) -> Iterator[NewTurn]:
        from hippo_local.tables import TURNS_OF_SESSION, stored_turn_from

        return (stored_turn_from(row).as_new() for row in self._rows(TURNS_OF_SESSION, session))

    def session(self, id: str) -> Session | None:
        rows = self._rows(f"SELECT {SESSION_COLUMNS} FROM sessions WHERE id = ?", id)
        return next(map(archive.session_from, rows), None)

    def sessions(self, *, prefix: str = "", after_revision: int = 0) -> list[Session]:
        if prefix or after_revision:
            return self._select_sessions(prefix, after_revision)
        # A server's pages ask for them all again and again. Any commit changes this version.
        version = list(self._rows("PRAGMA data_version")), self._database
        if self._listed[0] != version:
            self._listed = version, self._select_sessions("", 0)
        return list(self._listed[1])

    def sessions_between(self, start: datetime, end: datetime) -> list[Session]:
        where = "ended >= ? AND started < ? ORDER BY started DESC, id"
        span = archive.milliseconds(start), archive.milliseconds(end)
        rows = self._rows(f"SELECT {SESSION_COLUMNS} FROM sessions WHERE {where}", *span)
        return [archive.session_from(row) for row in rows]

    def _select_sessions(self, prefix: str, after_revision: int) -> list[Session]:
        rows = self._rows(
            f"SELECT {SESSION_COLUMNS} FROM sessions "
            "WHERE revision > ? AND substr(id, 1, ?) = ? COLLATE NOCASE ORDER BY started DESC, id",
            *(after_revision, len(prefix), prefix),
        )
        return [archive.session_from(row) for row in rows]

    def turns(self, session: str, start: int = 0, stop: int | None = None) -> Iterator[Turn]:
        rows = self._rows(
            f"SELECT {TURN_COLUMNS} FROM turns "
            "WHERE session = ? AND ordinal >= ? AND ordinal < ? ORDER BY ordinal",
            *(session, start, 2**62 if stop is None else stop),
        )
        return map(archive.turn_from, rows)

    def calls(self, session: str) -> Iterator[Turn]:
        where = "session = ? AND role = 'tool_use' ORDER BY ordinal"
        rows = self._rows(f"SELECT {TURN_COLUMNS} FROM turns WHERE {where}", session)
        return map(archive.turn_from, rows)

    def around(self, session: str, ordinal: int, reach: int) -> list[Turn]:
        said = (
            f"SELECT {TURN_COLUMNS} FROM turns "
            f"WHERE session = ?1 AND role IN ('user', 'assistant') AND {ORIGINAL} AND ordinal"
        )
        rows = self._rows(
            f"SELECT * FROM ({said} < ?2 ORDER BY ordinal DESC LIMIT ?3) UNION ALL {said} = ?2 "
            f"UNION ALL SELECT * FROM ({said} > ?2 ORDER BY ordinal LIMIT ?3) ORDER BY ordinal",
            *(session, ordinal, reach),
        )
        return [archive.turn_from(row) for row in rows]

    def mentions(self, session: str) -> list[tuple[int, Mention]]:
        rows = self._rows("SELECT ordinal, action, target FROM mentions WHERE session = ?", session)
        return [(ordinal, Mention(action, target)) for ordinal, action, target in rows]

    def search(
        self,
        weights: Mapping[str, float],
        scope: Scope,
        *,
        prose: bool,
        require: Collection[str],
        limit: int,
    ) -> list[Turn]:
        hits, sessions = [], None
        if scope.project:
            of_project = self._rows("SELECT id FROM sessions WHERE project = ?", scope.project)
            sessions = [id for (id,) in of_project]
        with self._searching() as indexes:
            for index in indexes:
                hits += index.search(
                    weights, scope, sessions, prose=prose, require=require, limit=limit
                )
        ids = [id for _, id in sorted(hits, key=lambda hit: -hit[0])[:limit]]
        rows = self._rows(
            f"SELECT {TURN_COLUMNS} FROM json_each(?) AS hit JOIN turns ON turns.id = hit.value "
            f"WHERE {ORIGINAL} ORDER BY hit.key",
            json.dumps(ids),
        )
        return [archive.turn_from(row) for row in rows]

    def frequencies(self, terms: Collection[str]) -> tuple[int, dict[str, int]]:
        with self._searching() as indexes:
            found = {term: sum(index.frequency(term) for index in indexes) for term in terms}
            return sum(index.size for index in indexes), found

    def check(self) -> str | None:
        try:
            with self._searching() as indexes:
                indexed = indexes[0].last_id() if indexes else 0
        except _SearchError as error:
            return str(error)
        behind = (
            f"SELECT 1 FROM turns WHERE id > ? AND {ORIGINAL} "
            "UNION ALL SELECT 1 FROM search WHERE stale"
        )
        if any(self._rows(behind, indexed)):
            return "the search index is behind the archive; run `hippo ingest`"
        return None

    def _rows(self, sql: str, *values: object) -> Iterator[Any]:
        with self._explaining():
            if not self._database or self._database.is_outdated:
                self._database = archive.open_to_read(self._file)
                if self._database and self._database.state is None:
                    # Also at exit: only a close removes the log, which every later run would read.
                    weakref.finalize(self, self._database.connection.close)
            if self._database:
                yield from self._database.connection.execute(sql, values)

    @contextmanager
    def _searching(self) -> Iterator["list[SearchIndex]"]:
        """The search indexes as last committed. There is none while there is no history."""
        from hippo_local.searchable import open_searchable

        name = "".join(folder for (folder,) in self._rows("SELECT folder FROM search"))
        if not name:
            yield []
            return
        try:
            stamp = (name, (self._folder / name / "meta.json").stat().st_mtime_ns)
            if stamp != self._search_stamp:
                self._search = open_searchable(self._folder / name, self._rows)
                self._search_stamp = stamp
            yield self._search
        except (OSError, ValueError) as error:
            raise _SearchError(
                f"the search index in {self._folder / name} is missing or damaged; "
                "`hippo ingest --full` rebuilds it from the archive"
            ) from error

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            if is_denied(error):
                raise ReadOnlyError(self._file) from error
            raise HippoError(
                f"cannot use {self._file}: {error}; mend that and try again"
            ) from error
        except sqlite3.DatabaseError as error:
            raise HippoError(
                f"{self._file} is damaged ({error}); restore it from a backup, or move it aside "
                "and run `hippo ingest` to read the transcripts that still exist"
            ) from error


class _SearchError(HippoError):
    pass
