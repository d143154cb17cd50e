"""Puts a session's turns into the tables, inside the caller's transaction and lock."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from hippo_core.storage import NewTurn
from hippo_core.text import one_line
from hippo_postgres import rows
from hippo_postgres.rows import ORIGINAL, PROSE, WHOLE_TURN

if TYPE_CHECKING:
    from hippo_postgres.server import Connection

_TASK_CHARACTERS = 300
# COPY cannot write to a table with row security, so the rows pass through this one.
_INCOMING = """
CREATE TEMP TABLE IF NOT EXISTS incoming (LIKE turns, terms tsvector) ON COMMIT DELETE ROWS
"""
_MOVE = f"""
WITH moved AS (DELETE FROM incoming RETURNING *),
    kept AS (INSERT INTO turns ({WHOLE_TURN}) SELECT {WHOLE_TURN} FROM moved)
INSERT INTO searchable SELECT session, ordinal, {PROSE}, ts, terms FROM moved WHERE terms NOTNULL
"""


def lock(db: Connection, *sessions: str | None) -> None:
    for session in sorted(filter(None, sessions)):
        key = f"hippo session {session}"
        db.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", (key,))


def insert(db: Connection, session: str, turns: Mapping[int, NewTurn]) -> None:
    """Store the turns, given by ordinal, and bring the session's summary up to date."""
    if turns:
        [place] = db.execute("SELECT agent, project FROM sessions WHERE id = %s", (session,))
        labels = rows.labels(*place)
        db.execute(_INCOMING)
        with db.cursor().copy(f"COPY incoming ({WHOLE_TURN}, terms) FROM STDIN") as copy:
            for ordinal, turn in turns.items():
                copy.write_row(rows.row_of(session, ordinal, turn, labels))
        db.execute(_MOVE)
    asked = db.execute(
        "SELECT text FROM turns WHERE session = %s AND origin = 'human' AND NOT copied "
        "ORDER BY ordinal LIMIT 1",
        (session,),
    ).fetchone()
    db.execute(
        f"""
        UPDATE sessions SET task = %s, changed = pg_current_xact_id()::text::bigint,
            (turns, started, ended) = (
                SELECT count(*), min(ts) FILTER (WHERE {ORIGINAL}),
                    max(ts) FILTER (WHERE {ORIGINAL})
                FROM turns WHERE session = id
            )
        WHERE id = %s
        """,
        (rows.storable(one_line(asked[0].decode(), _TASK_CHARACTERS)) if asked else None, session),
    )


def rewrite(
    db: Connection, session: str, change: Callable[[NewTurn], NewTurn], *, everything: bool = False
) -> bool:
    """Store again the turns that `change` alters, and say whether there were any."""
    changed = {}
    for row in db.execute(f"SELECT {WHOLE_TURN} FROM turns WHERE session = %s", (session,)):
        before = rows.new_turn_from(row)
        if (after := change(before)) != before or everything:
            changed[row[1]] = after
    if changed:
        replace(db, session, changed)
    return bool(changed)


def replace(db: Connection, session: str, turns: Mapping[int, NewTurn]) -> None:
    for table in ("searchable", "turns"):
        held = f"DELETE FROM {table} WHERE session = %s AND ordinal = ANY (%s)"
        db.execute(held, (session, list(turns)))
    insert(db, session, turns)


def delete_turns(db: Connection, session: str) -> None:
    for table in ("searchable", "turns"):
        db.execute(f"DELETE FROM {table} WHERE session = %s", (session,))
