"""The archive as `hippo_core.indexing` reads and writes it."""

import json
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import zstandard
from attrs import asdict
from tantivy import Document

from hippo_core.indexing import StoredTurn
from hippo_core.storage import Mention, NewTurn, Session
from hippo_local import archive
from hippo_local.archive import SESSION_COLUMNS, TURN_COLUMNS, milliseconds
from hippo_local.search_index import document

_TURNS = f"""
SELECT {TURN_COLUMNS}, identity, slot, scrubbed, (
    SELECT json_group_array(json_array(action, target)) FROM mentions
    WHERE session = turns.session AND ordinal = turns.ordinal
) FROM turns
"""
TURNS_OF_SESSION = f"{_TURNS} WHERE session = ? ORDER BY ordinal"
_MATCHES = f"""
{_TURNS} WHERE scrubbed AND slot IN (SELECT value FROM json_each(?)) UNION ALL
{_TURNS} WHERE identity IN (SELECT value FROM json_each(?)) AND (session = ? OR NOT copied)
"""
# The real clock keeps revisions rising even if the archive is started afresh.
_SAVE_SESSION = f"""
INSERT OR REPLACE INTO sessions ({SESSION_COLUMNS}) VALUES (
    :id, :agent, :parent, :forked_from, :cwd, :project, :branch, :title,
    :input_tokens, :output_tokens, :task, :started, :ended, :turns,
    max(:now, (SELECT coalesce(max(revision), 0) + 1 FROM sessions)), :owner, :elsewhere, :scrubbed
)
"""
_ADD_MENTION = "INSERT OR IGNORE INTO mentions VALUES (?, ?, ?, ?)"
_PLACE = "session = ? AND ordinal = ?"


class LocalTables:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._compressor = zstandard.ZstdCompressor(level=1)
        self.documents: list[Document] = []
        """For the search index, once the transaction has ended."""

    def session(self, id: str) -> Session | None:
        rows = self._db.execute(f"SELECT {SESSION_COLUMNS} FROM sessions WHERE id = ?", (id,))
        return next(map(archive.session_from, rows), None)

    def forked_from(self, session: str) -> str | None:
        found = self.session(session)
        return found.forked_from if found else None

    def turns(self, session: str) -> Iterator[StoredTurn]:
        return map(stored_turn_from, self._db.execute(TURNS_OF_SESSION, (session,)))

    def matches(self, session: str, turns: Sequence[NewTurn]) -> list[StoredTurn]:
        slots, identities = [turn.slot for turn in turns], [turn.identity for turn in turns]
        rows = self._db.execute(_MATCHES, (json.dumps(slots), json.dumps(identities), session))
        return [stored_turn_from(row) for row in rows]

    def save(
        self, session: Session, changed: Sequence[StoredTurn], new: Mapping[int, NewTurn]
    ) -> None:
        started, ended = (at and milliseconds(at) for at in (session.started, session.ended))
        times = {"started": started, "ended": ended, "now": time.time_ns() // 1000}
        self._db.execute(_SAVE_SESSION, asdict(session) | times)
        for turn in changed:
            self._update(turn)
        self._insert(session, new)

    def _insert(self, session: Session, new: Mapping[int, NewTurn]) -> None:
        [(last,)] = self._db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence")
        rows, mentions, labels = [], [], (session.id, session.agent)
        for id, (ordinal, turn) in enumerate(new.items(), last + 1):
            place = (session.id, ordinal)
            ts, text = milliseconds(turn.ts), archive.pack(turn.text, self._compressor)
            described = (turn.identity, turn.role, turn.origin, ts, turn.tool_name, turn.failed)
            rows.append((id, *place, *described, turn.copied, turn.slot, turn.scrubbed, text))
            if turn.is_original:
                self.documents.append(document(id, turn.role, ts, turn.terms, *labels))
                mentions += [(*place, *mention) for mention in turn.mentions]
        self._db.executemany(f"INSERT INTO turns VALUES ({', '.join('?' * 13)})", rows)
        self._db.executemany(_ADD_MENTION, mentions)

    def _update(self, turn: StoredTurn) -> None:
        place, text = (turn.session, turn.ordinal), archive.pack(turn.text, self._compressor)
        # Searches skip a turn that has only become a copy, so that costs no rebuild.
        self._db.execute(
            "UPDATE search SET stale = 1 "
            f"WHERE (?, ?) != (SELECT text, origin FROM turns WHERE {_PLACE})",
            (text, turn.origin, *place),
        )
        self._db.execute(
            "UPDATE turns SET text = ?, origin = ?, copied = ?, identity = ?, scrubbed = ? "
            f"WHERE {_PLACE}",
            (text, turn.origin, turn.copied, turn.identity, turn.scrubbed, *place),
        )
        self._db.execute(f"DELETE FROM mentions WHERE {_PLACE}", place)
        if turn.is_original:
            self._db.executemany(_ADD_MENTION, [(*place, *mention) for mention in turn.mentions])


def stored_turn_from(row: Any) -> StoredTurn:
    *turn, identity, slot, scrubbed, pairs = row
    mentions = tuple(Mention(*pair) for pair in json.loads(pairs))
    rest: list[Any] = [identity, slot, bool(scrubbed), mentions]
    return StoredTurn(*archive.turn_fields(turn), *rest)
