"""Adds turns to the archive: numbers them, and tells new ones from repeats and forks' copies."""

import json
import sqlite3
import time
from collections.abc import Sequence
from typing import NamedTuple

import zstandard
from attrs import asdict

from hippo_core.storage import NewTurn, Session, Turn
from hippo_core.text import one_line
from hippo_local import archive
from hippo_local.archive import ORIGINAL
from hippo_local.scrubbing import as_scrubbed

_TASK_CHARACTERS = 300

_SAVE_SESSION = f"""
INSERT INTO sessions (
    id, agent, parent, forked_from, cwd, project, branch, title,
    input_tokens, output_tokens, owner, elsewhere, scrubbed
)
VALUES (
    :id, :agent, :parent, :forked_from, :cwd, :project, :branch, :title,
    :input_tokens, :output_tokens, :owner, :elsewhere, :scrubbed
)
ON CONFLICT (id) DO UPDATE SET
    parent = coalesce(excluded.parent, parent),
    forked_from = coalesce(excluded.forked_from, forked_from),
    cwd = coalesce(cwd, excluded.cwd),
    project = coalesce(project, excluded.project),
    branch = iif(scrubbed, branch, coalesce(excluded.branch, branch)),
    title = iif(scrubbed, title, coalesce(excluded.title, title)),
    scrubbed = scrubbed OR excluded.scrubbed,
    input_tokens = max(excluded.input_tokens, input_tokens),
    output_tokens = max(excluded.output_tokens, output_tokens)
RETURNING {archive.SESSION_COLUMNS}
"""
_ORIGINS = """
WITH RECURSIVE origins (id) AS (
    SELECT forked_from FROM sessions WHERE id = ?
    UNION SELECT forked_from FROM sessions JOIN origins USING (id)
)
SELECT id FROM origins WHERE id IS NOT NULL
"""


class Appended(NamedTuple):
    session: Session
    new: int
    searchable: dict[int, NewTurn]
    """By id."""


class Appender:
    """Works inside the caller's transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._compressor = zstandard.ZstdCompressor(level=1)

    def append(self, session: Session, turns: Sequence[NewTurn]) -> Appended | None:
        """Store the new turns, unless the session is forgotten or there is nothing to store."""
        if self._has("forgotten", session.id) or not (turns or self._has("sessions", session.id)):
            return None
        replacements = as_scrubbed(self._db, session.id, turns)
        turns = [replacements.get(turn.identity, turn) for turn in turns]
        [row] = self._db.execute(_SAVE_SESSION, asdict(session)).fetchall()
        if replacements:
            # A fork's title may repeat what was scrubbed, and nothing is left to tell by.
            self._db.execute(
                "UPDATE sessions SET title = NULL, branch = NULL, scrubbed = 1 "
                "WHERE id = ? AND NOT scrubbed",
                (session.id,),
            )
        session = archive.session_from(row)
        holders = self._holders(turns)
        fresh: list[tuple[NewTurn, bool]] = []
        forks, seen = set(), set()
        for turn in turns:
            if turn.identity in seen:
                continue
            seen.add(turn.identity)
            held = holders.get(turn.identity)
            if held and session.id in held:
                self._refresh(session.id, turn)
                continue
            owner = held and next((other for other, copied in held.items() if not copied), None)
            if owner and not turn.copied and self._yields(owner, session.id, session.forked_from):
                self._mark_copied(owner, turn)
                forks.add(owner)
                owner = None
            fresh.append((turn, turn.copied or bool(owner)))
        originals = self._insert(session, fresh)
        self._summarise(session.id, session.turns + len(fresh), list(originals.values()))
        for fork in forks:
            self.summarise_anew(fork)
        return Appended(session, len(fresh), originals)

    def _has(self, table: str, id: str) -> bool:
        return bool(self._db.execute(f"SELECT 1 FROM {table} WHERE id = ?", (id,)).fetchone())

    def _holders(self, turns: Sequence[NewTurn]) -> dict[int, dict[str, bool]]:
        """For each turn stored already: the sessions that hold it, and whether as a copy."""
        holders: dict[int, dict[str, bool]] = {}
        for identity, session, copied in self._db.execute(
            "SELECT identity, session, copied FROM turns "
            "WHERE identity IN (SELECT value FROM json_each(?))",
            (json.dumps([turn.identity for turn in turns]),),
        ):
            holders.setdefault(identity, {})[session] = copied
        return holders

    def _yields(self, owner: str, newcomer: str, newcomer_forked_from: str | None) -> bool:
        """Whether the turn's present owner is only a fork that happened to be read first."""
        origins = self._db.execute(_ORIGINS, (owner,)).fetchall()
        return (newcomer,) in origins or (bool(origins) and newcomer_forked_from is None)

    def _mark_copied(self, session: str, turn: NewTurn) -> None:
        [(ordinal,)] = self._db.execute(
            "UPDATE turns SET copied = 1 WHERE identity = ? AND +session = ? RETURNING ordinal",
            (turn.identity, session),
        ).fetchall()
        self._db.execute(
            "DELETE FROM mentions WHERE session = ? AND ordinal = ?", (session, ordinal)
        )

    def _insert(
        self, session: Session, fresh: Sequence[tuple[NewTurn, bool]]
    ) -> dict[int, NewTurn]:
        """Add the turns, each with whether it is a copy. Returns the searchable ones by id."""
        [(last,)] = self._db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence")
        rows, mentions, originals = [], [], {}
        for number, (turn, copied) in enumerate(fresh):
            id, place = last + 1 + number, (session.id, session.turns + number)
            ts, text = archive.milliseconds(turn.ts), archive.pack(turn.text, self._compressor)
            described = (turn.identity, turn.role, turn.origin, ts, turn.tool_name, turn.failed)
            rows.append((id, *place, *described, copied, turn.slot, turn.scrubbed, text))
            if not copied and turn.origin != "system":
                originals[id] = turn
                mentions += [(*place, *mention) for mention in turn.mentions]
        self._db.executemany(f"INSERT INTO turns VALUES ({', '.join('?' * 13)})", rows)
        self._db.executemany("INSERT OR IGNORE INTO mentions VALUES (?, ?, ?, ?)", mentions)
        return originals

    def _refresh(self, session: str, turn: NewTurn) -> None:
        """Take a second reading, which a better parser or redactor may have changed."""
        text = archive.pack(turn.text, self._compressor)
        changed = self._db.execute(
            "UPDATE turns SET text = :text, origin = :origin "
            "WHERE identity = :identity AND +session = :session "
            "AND (text != :text OR origin != :origin)",
            {"text": text, "origin": turn.origin, "identity": turn.identity, "session": session},
        )
        if changed.rowcount:
            self._db.execute("UPDATE search SET stale = 1")

    def _summarise(self, session: str, total: int, added: Sequence[NewTurn | Turn]) -> None:
        times = [turn.ts for turn in added]
        task = next(
            (one_line(t.text, _TASK_CHARACTERS) for t in added if t.origin == "human"), None
        )
        self._db.execute(
            "UPDATE sessions SET turns = :total, task = coalesce(task, :task), "
            "started = coalesce(min(started, :first), started, :first), "
            "ended = coalesce(max(ended, :last), ended, :last), "
            # The real clock keeps revisions rising even if the archive is started afresh.
            "revision = max(:now, (SELECT max(revision) + 1 FROM sessions)) WHERE id = :id",
            {
                "id": session,
                "total": total,
                "task": task,
                "first": archive.milliseconds(min(times)) if times else None,
                "last": archive.milliseconds(max(times)) if times else None,
                "now": time.time_ns() // 1000,
            },
        )

    def summarise_anew(self, session: str) -> None:
        [(total,)] = self._db.execute(
            "UPDATE sessions SET task = NULL, started = NULL, ended = NULL "
            "WHERE id = ? RETURNING turns",
            (session,),
        ).fetchall()
        rows = self._db.execute(
            f"SELECT {archive.TURN_COLUMNS} FROM turns "
            f"WHERE session = ? AND {ORIGINAL} ORDER BY ordinal",
            (session,),
        )
        self._summarise(session, total, [archive.turn_from(row) for row in rows])
