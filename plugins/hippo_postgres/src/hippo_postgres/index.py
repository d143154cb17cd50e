"""Reads the team's history, in terms of this machine's folders."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from attrs import evolve

from hippo_core.errors import HippoError
from hippo_core.storage import Bookmark, IndexWriter, Mention, NewTurn, Scope, Session, Turn
from hippo_postgres import rows, searching
from hippo_postgres.machine import Machine
from hippo_postgres.rows import ORIGINAL, PROSE, TURN, TURNS_OF_SESSION
from hippo_postgres.server import Server
from hippo_postgres.team import PostgresTeam

# Transactions commit in any order. A revision is therefore reported as lower than every one that is
# still open, and its session is listed again until those have ended. An id from the future came
# with a dump of another cluster.
_SESSIONS = """
WITH horizon AS (
    SELECT pg_snapshot_xmin(pg_current_snapshot())::text::bigint AS oldest,
        pg_snapshot_xmax(pg_current_snapshot())::text::bigint AS next
)
SELECT machine, folder, id, agent, parent, forked_from, cwd, project, branch, title, input_tokens,
    output_tokens, task, started, ended, turns, least(revision, oldest - 1),
    nullif(owner, current_user), false, scrubbed
FROM sessions, horizon, LATERAL (SELECT CASE WHEN changed < next THEN changed ELSE 1 END revision) r
"""
_LAST_ORDINAL = 2**31 - 1


class PostgresIndex:
    def __init__(self, dsn_variable: str, home: Path) -> None:
        self.server, self._machine = Server(dsn_variable), Machine(home)
        self.team = PostgresTeam(self.server, self._machine)

    @contextmanager
    def writer(self, *, wait: float) -> Iterator[IndexWriter]:
        from hippo_postgres.writer import PostgresWriter

        busy = "another ingest is running; try again when it has finished"
        with self._machine.lock("writer", wait, busy), closing(self.server.another()) as server:
            writer = PostgresWriter(server, self._machine)
            yield writer
            writer.finish()

    def bookmarks(self) -> dict[str, Bookmark]:
        found = self.server.rows(
            "SELECT key, stamp, state FROM bookmarks WHERE owner = current_user AND machine = %s",
            self._machine.id,
        )
        uploaded = {key: Bookmark(key, stamp, json.loads(state)) for key, stamp, state in found}
        return self._machine.bookmarks() | uploaded

    def forgotten(self) -> set[str]:
        gone = "SELECT id FROM forgotten EXCEPT SELECT id FROM sessions"
        return {id for (id,) in self.server.rows(gone)}

    def export(self, session: str) -> Iterator[NewTurn]:
        found = self.server.rows(TURNS_OF_SESSION, session)
        return (rows.stored_turn_from(row).as_new() for row in found)

    def session(self, id: str) -> Session | None:
        return next(iter(self._sessions("id = %s", id)), None)

    def sessions(self, *, prefix: str = "", after_revision: int = 0) -> list[Session]:
        return self._sessions(
            'revision > %s AND starts_with(lower(id), lower(%s COLLATE "C")) '
            "ORDER BY started DESC NULLS LAST, id",
            *(after_revision, prefix),
        )

    def _sessions(self, where: str, *values: object) -> list[Session]:
        here, projects, sessions = self._machine.id, self._machine.projects, []
        for machine, folder, *row in self.server.rows(f"{_SESSIONS} WHERE {where}", *values):
            session = Session(*row)
            if session.owner or machine != here:
                folder = _folder_here(projects, session.project, folder) or session.project
                session = evolve(session, elsewhere=True)
            sessions.append(evolve(session, project=folder))
        return sessions

    def turns(self, session: str, start: int = 0, stop: int | None = None) -> list[Turn]:
        found = self.server.rows(
            f"SELECT {TURN} FROM turns "
            "WHERE session = %s AND ordinal >= %s AND ordinal < %s ORDER BY ordinal",
            *(session, start, _LAST_ORDINAL if stop is None else stop),
        )
        return [rows.turn_from(row) for row in found]

    def around(self, session: str, ordinal: int, reach: int) -> list[Turn]:
        said = f"SELECT {TURN} FROM turns WHERE session = %s AND {PROSE} AND {ORIGINAL} AND ordinal"
        found = self.server.rows(
            f"({said} < %s ORDER BY ordinal DESC LIMIT %s) UNION ALL ({said} = %s) "
            f"UNION ALL ({said} > %s ORDER BY ordinal LIMIT %s) ORDER BY ordinal",
            *(session, ordinal, reach, session, ordinal, session, ordinal, reach),
        )
        return [rows.turn_from(row) for row in found]

    def mentions(self, session: str) -> Iterator[tuple[int, Mention]]:
        projects = self._machine.projects
        for ordinal, stored, project, there in self.server.rows(
            "SELECT ordinal, mentions, project, folder FROM turns JOIN sessions ON id = session "
            "WHERE session = %s AND mentions IS NOT NULL ORDER BY ordinal",
            session,
        ):
            here = _folder_here(projects, project, there)
            for mention in rows.mentions_from(stored):
                if here and mention.is_path and mention.target.startswith(f"{there}/"):
                    mention = mention._replace(target=here + mention.target.removeprefix(there))
                yield ordinal, mention

    def search(
        self,
        weights: Mapping[str, float],
        scope: Scope,
        *,
        prose: bool,
        require: Collection[str],
        limit: int,
    ) -> list[Turn]:
        if scope.project:
            scope = evolve(scope, project=self._machine.projects.get(scope.project, scope.project))
        return searching.search(self.server, weights, scope, prose, require, limit)

    def frequencies(self, terms: Collection[str]) -> tuple[int, dict[str, int]]:
        return searching.frequencies(self.server, terms)

    def check(self) -> str | None:
        try:
            self.server.rows("SELECT 1")
        except HippoError as error:
            return str(error)
        return None


def _folder_here(projects: Mapping[str, str], name: str | None, there: str) -> str | None:
    folders = [folder for folder, known_as in projects.items() if known_as == name]
    return there if there in folders else next(iter(folders), None)
