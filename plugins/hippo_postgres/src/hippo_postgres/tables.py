"""One person's rows as `hippo_core.indexing` reads and writes them, inside a transaction."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import asdict, evolve
from psycopg import Connection

from hippo_core import indexing
from hippo_core.errors import NotYoursError
from hippo_core.indexing import StoredTurn
from hippo_core.storage import NewTurn, Session
from hippo_postgres import rows
from hippo_postgres.machine import Machine
from hippo_postgres.rows import PROSE, TURNS_OF_SESSION, WHOLE_TURN, storable, stored_turn_from

# A row lock, since a scrub needs one for each session and advisory ones run out at a few thousand.
_SESSION = """
SELECT id, agent, parent, forked_from, cwd, folder, branch, title, input_tokens, output_tokens,
    task, started, ended, turns, 0, NULL, false, scrubbed
FROM sessions WHERE id = %s FOR UPDATE
"""
_MATCHES = f"""
SELECT {WHOLE_TURN} FROM turns
WHERE (
    scrubbed AND slot = ANY (%s::bigint[])
    OR identity = ANY (%s::bigint[]) AND (session = %s OR NOT copied)
) AND (SELECT owner FROM sessions WHERE id = session) = current_user
"""
_COLUMNS = """
parent, forked_from, cwd, folder, branch, title, input_tokens, output_tokens,
task, started, ended, turns, scrubbed, changed
"""
_VALUES = """
%(parent)s, %(forked_from)s, %(cwd)s, %(project)s, %(branch)s, %(title)s, %(input_tokens)s,
%(output_tokens)s, %(task)s, %(started)s, %(ended)s, %(turns)s, %(scrubbed)s,
pg_current_xact_id()::text::bigint
"""
_SAVE_SESSION = f"""
INSERT INTO sessions AS old (id, machine, agent, project, {_COLUMNS})
VALUES (%(id)s, '', %(agent)s, %(name)s, {_VALUES})
ON CONFLICT (id) DO UPDATE
SET project = coalesce(old.project, excluded.project), ({_COLUMNS}) = ({_VALUES})
RETURNING agent, project
"""
# COPY cannot write to a table with row security, so the rows pass through this one.
_INCOMING = """
CREATE TEMP TABLE IF NOT EXISTS incoming (LIKE turns, terms tsvector) ON COMMIT DELETE ROWS
"""
_MOVE = f"""
WITH moved AS (DELETE FROM incoming RETURNING *),
    kept AS (INSERT INTO turns ({WHOLE_TURN}) SELECT {WHOLE_TURN} FROM moved)
INSERT INTO searchable SELECT session, ordinal, {PROSE}, ts, terms FROM moved WHERE terms NOTNULL
"""


class PostgresTables:
    def __init__(self, db: Connection[Any], machine: Machine) -> None:
        self._db, self._machine = db, machine

    def append(self, session: Session, turns: Sequence[NewTurn]) -> int:
        if not self._claim(session.id, session.forked_from):
            return 0
        new = indexing.append(self, session, turns)
        if not session.elsewhere:
            self._db.execute(
                "UPDATE sessions SET machine = %(here)s WHERE id = %(id)s AND machine != %(here)s",
                {"here": self._machine.id, "id": session.id},
            )
        return new

    def move(self, session: str, project: str) -> None:
        self._claim(session)
        if stored := self.session(session):
            renamed = self._db.execute(
                "UPDATE sessions SET project = %(name)s "
                "WHERE id = %(id)s AND project IS DISTINCT FROM %(name)s",
                {"name": self._machine.projects.get(project, project), "id": session},
            )
            # Each searchable turn is labelled with the name, which a moved folder keeps.
            turns = self.turns(session) if renamed.rowcount else []
            self.save(evolve(stored, project=project), turns, {})

    def forget(self, session: str) -> None:
        self.withdraw(session)
        self._db.execute("INSERT INTO forgotten VALUES (%s) ON CONFLICT DO NOTHING", (session,))
        self._db.execute("DELETE FROM dreamt WHERE session = %s", (session,))

    def withdraw(self, session: str) -> None:
        self._claim(session)
        self.session(session)  # A scrub, or the arrival of a fork's origin, locks only the row.
        for table in ("searchable", "turns"):
            self._db.execute(f"DELETE FROM {table} WHERE session = %s", (session,))
        self._db.execute("DELETE FROM sessions WHERE id = %s", (session,))

    def session(self, id: str) -> Session | None:
        row = self._db.execute(_SESSION, (id,)).fetchone()
        return Session(*row) if row else None

    def forked_from(self, session: str) -> str | None:
        found = self._db.execute("SELECT forked_from FROM sessions WHERE id = %s", (session,))
        return next((origin for (origin,) in found), None)

    def turns(self, session: str) -> list[StoredTurn]:
        return [stored_turn_from(row) for row in self._db.execute(TURNS_OF_SESSION, (session,))]

    def matches(self, session: str, turns: Sequence[NewTurn]) -> list[StoredTurn]:
        slots, identities = [turn.slot for turn in turns], [turn.identity for turn in turns]
        found = self._db.execute(_MATCHES, (slots, identities, session))
        return [stored_turn_from(row) for row in found]

    def save(
        self, session: Session, changed: Sequence[StoredTurn], new: Mapping[int, NewTurn]
    ) -> None:
        values = asdict(session)
        values["name"] = self._machine.projects.get(session.project or "", session.project)
        values |= {key: storable(values[key]) for key in ("title", "branch", "task")}
        [place] = self._db.execute(_SAVE_SESSION, values)
        if changed:
            for table in ("searchable", "turns"):
                held = f"DELETE FROM {table} WHERE session = %s AND ordinal = ANY (%s)"
                self._db.execute(held, (session.id, [turn.ordinal for turn in changed]))
        if turns := {turn.ordinal: turn.as_new() for turn in changed} | dict(new):
            labels = rows.labels(*place)
            self._db.execute(_INCOMING)
            with self._db.cursor().copy(f"COPY incoming ({WHOLE_TURN}, terms) FROM STDIN") as copy:
                for ordinal, turn in turns.items():
                    copy.write_row(rows.row_of(session.id, ordinal, turn, labels))
            self._db.execute(_MOVE)

    def _claim(self, session: str, origin: str | None = None) -> bool:
        """Lock a session of one's own, stored or not, and its origin. False if it is forgotten."""
        for id in sorted(filter(None, (session, origin))):
            key = f"hippo session {id}"
            self._db.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", (key,))
        [(owner, me, forgotten)] = self._db.execute(
            "SELECT (SELECT owner FROM sessions WHERE id = %(id)s), current_user::text, "
            "EXISTS (SELECT FROM forgotten WHERE id = %(id)s AND owner = current_user)",
            {"id": session},
        )
        if owner not in (None, me):
            raise NotYoursError(f"the session {session} is {owner}'s, and only they can change it")
        return not forgotten
