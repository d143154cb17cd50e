"""Writes one person's history. Each append is a transaction that locks only its own session."""

import json
from collections.abc import Callable, Collection, Sequence

from hippo_core import indexing
from hippo_core.storage import Bookmark, NewTurn, Session
from hippo_postgres.machine import Machine
from hippo_postgres.server import LONG_TIMEOUT_SECONDS, Server
from hippo_postgres.tables import PostgresTables

_TURNS_BETWEEN_FOLDS = 50_000


class PostgresWriter:
    def __init__(self, server: Server, machine: Machine) -> None:
        self._server, self._machine, self._id = server, machine, machine.require_id()
        self._kept_here: dict[str, Bookmark] = {}
        self._unfolded = 0
        uploaded = "SELECT key FROM bookmarks WHERE owner = current_user AND machine = %s"
        self._uploaded = {key for (key,) in server.rows(uploaded, self._id)}

    def append(
        self, bookmark: Bookmark | None, session: Session | None, turns: Sequence[NewTurn]
    ) -> int:
        if bookmark and session is None and bookmark.key not in self._uploaded:
            # Even the path of a transcript that is not shared must not reach the server.
            self._kept_here[bookmark.key] = bookmark
            return 0
        new = 0
        with self._server.transaction() as db:
            if session:
                new = PostgresTables(db, self._machine).append(session, turns)
            if bookmark:
                db.execute(
                    "INSERT INTO bookmarks VALUES (current_user, %s, %s, %s, %s) "
                    "ON CONFLICT (owner, machine, key) "
                    "DO UPDATE SET stamp = excluded.stamp, state = excluded.state",
                    (self._id, bookmark.key, bookmark.stamp, json.dumps(bookmark.state)),
                )
        if bookmark:
            self._uploaded.add(bookmark.key)
        self._unfolded += new
        if self._unfolded > _TURNS_BETWEEN_FOLDS:
            self._fold()
        return new

    def forget(self, session: str) -> None:
        with self._server.transaction() as db:
            PostgresTables(db, self._machine).forget(session)

    def move(self, session: str, project: str) -> None:
        with self._server.transaction() as db:
            PostgresTables(db, self._machine).move(session, project)

    def withdraw(self, session: str) -> None:
        with self._server.transaction() as db:
            PostgresTables(db, self._machine).withdraw(session)

    def scrub(self, clean: Callable[[str], str]) -> Collection[str]:
        with self._server.transaction(LONG_TIMEOUT_SECONDS) as db:
            return indexing.scrub(PostgresTables(db, self._machine), self._own_sessions(), clean)

    def rebuild(self) -> None:
        for id in self._own_sessions():
            with self._server.transaction() as db:
                tables = PostgresTables(db, self._machine)
                if session := tables.session(id):
                    tables.save(session, tables.turns(id), {})

    def finish(self) -> None:
        if self._kept_here:
            self._machine.keep(self._kept_here)
        self._fold()

    def _fold(self) -> None:
        with self._server.transaction() as db:
            db.execute("SELECT fold_counts()")
        self._unfolded = 0

    def _own_sessions(self) -> list[str]:
        own = "SELECT id FROM sessions WHERE owner = current_user ORDER BY id"
        return [id for (id,) in self._server.rows(own)]
