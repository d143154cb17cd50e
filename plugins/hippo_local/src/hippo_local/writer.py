"""Writes the archive, then the search index, so that a crash only leaves the index behind."""

import json
import os
import shutil
import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from attrs import evolve

from hippo_core import indexing
from hippo_core.errors import HippoError
from hippo_core.storage import FORGOTTEN, Bookmark, NewTurn, Session
from hippo_local.search_index import FOLDER_PREFIX, UNINDEXED, SearchIndex, documents_of
from hippo_local.tables import LocalTables


@contextmanager
def _writing_index() -> Iterator[None]:
    """tantivy reports a full disk as a `ValueError`, from whichever call comes next."""
    try:
        yield
    except ValueError as error:
        raise HippoError(
            f"cannot write the search index ({error}); mend that and try again"
        ) from error


class LocalWriter:
    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self._db = connection
        self._folder = folder
        self._must_compact = self._must_empty_log = False
        self._db.execute("PRAGMA synchronous = NORMAL")
        self._db.execute("PRAGMA cache_size = -16000")
        self._db.execute("PRAGMA wal_autocheckpoint = 4000")
        self._db.execute("PRAGMA secure_delete = ON")

    def __enter__(self) -> Self:
        self._name, stale = self._db.execute("SELECT folder, stale FROM search").fetchone()
        if not stale:
            with suppress(OSError, ValueError):
                search = SearchIndex(self._folder / self._name)
                self._search = search.writer()
                self._index_archive(after=search.last_id())
                return self
        self._build()
        return self

    @_writing_index()
    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            # The index may lack some of the last turns. The next writer catches up.
            with suppress(RuntimeError):  # A rebuild that failed has already closed it.
                self._search.rollback()
                self._search.wait_merging_threads()
            return
        if self._must_compact:
            # `secure_delete` misses the copies that rows leave behind when they move between pages.
            self._db.execute("VACUUM")
        if self._db.execute("SELECT stale FROM search").fetchone()[0]:
            self.rebuild()
        self._commit()
        self._search.wait_merging_threads()
        for folder in self._folder.glob("search-*"):
            if folder.name != self._name:
                shutil.rmtree(folder)
        if (
            self._must_empty_log
            and self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        ):
            raise HippoError(
                "another process is reading history, so its log still holds erased text; "
                "try again when it has finished"
            )

    def append(
        self, bookmark: Bookmark | None, session: Session | None, turns: Sequence[NewTurn]
    ) -> int:
        tables = LocalTables(self._db)
        with self._transaction():
            if bookmark:
                self._db.execute(
                    "INSERT OR REPLACE INTO bookmarks VALUES (?, ?, ?)",
                    (bookmark.key, bookmark.stamp, json.dumps(dict(bookmark.state))),
                )
            forgotten = "SELECT 1 FROM forgotten WHERE id = ?"
            if session is None or self._db.execute(forgotten, (session.id,)).fetchone():
                return 0
            new = indexing.append(tables, session, turns)
        if bookmark is None and FORGOTTEN in (session.title, *(turn.text for turn in turns)):
            self._must_compact = self._must_empty_log = True
        # In one burst, since each pause would put tantivy's thread to sleep and wake it again.
        with _writing_index():
            for built in tables.documents:
                self._search.add_document(built)
        return new

    def move(self, session: str, project: str) -> None:
        """The search index has no part in this: it is told a project's sessions."""
        tables = LocalTables(self._db)
        with self._transaction():
            if stored := tables.session(session):
                tables.save(evolve(stored, project=project), [], {})

    def forget(self, session: str) -> None:
        with self._transaction():
            self._db.execute("INSERT OR IGNORE INTO forgotten VALUES (?)", (session,))
            self._db.execute("DELETE FROM sessions WHERE id = ?", (session,))
            self._db.execute("DELETE FROM turns WHERE session = ?", (session,))
            self._db.execute("DELETE FROM mentions WHERE session = ?", (session,))
            self._db.execute("UPDATE search SET stale = 1")
        self._must_compact = self._must_empty_log = True

    def scrub(self, clean: Callable[[str], str]) -> Collection[str]:
        with self._transaction():
            ids = [id for (id,) in self._db.execute("SELECT id FROM sessions")]
            sessions = indexing.scrub(LocalTables(self._db), ids, clean)
            if sessions:
                self._db.execute("UPDATE search SET stale = 1")
        # Even if nothing changed now: an earlier run may have been killed just here.
        if self._db.execute("SELECT 1 FROM turns WHERE scrubbed").fetchone() or sessions:
            self._must_compact = True
        self._must_empty_log = True
        return sessions

    @_writing_index()
    def rebuild(self) -> None:
        self._search.rollback()
        self._search.wait_merging_threads()
        self._build()

    @_writing_index()
    def _build(self) -> None:
        """Fill a new folder and then point at it, so that searches go on meanwhile."""
        self._name = FOLDER_PREFIX + os.urandom(4).hex()
        self._search = SearchIndex(self._folder / self._name, create=True).writer()
        self._index_archive(after=0)
        self._commit()
        self._db.execute("UPDATE search SET folder = ?, stale = 0", (self._name,))

    def _commit(self) -> None:
        # The archive must be on disk before the index that points into it.
        self._db.execute("PRAGMA wal_checkpoint(PASSIVE)")
        try:
            self._search.commit()
        except ValueError as error:
            raise HippoError(
                f"cannot write the search index ({error}); mend that and run `hippo ingest --full`"
            ) from error

    def _index_archive(self, *, after: int) -> None:
        for built in documents_of(self._db.execute(UNINDEXED, (after,))):
            self._search.add_document(built)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield
