"""Takes text out of the archive, and keeps it out when the same turns are read again."""

import json
import os
import sqlite3
from collections.abc import Callable, Sequence

import zstandard

from hippo_core.storage import Mention, NewTurn, Redacted, could_be_scrubbed_to
from hippo_core.terms import index_terms
from hippo_local import archive


def scrub(db: sqlite3.Connection, clean: Callable[[str], str]) -> set[str]:
    """Rewrite what `clean` changes, in the caller's transaction. Returns those sessions."""
    identities = {
        identity
        for identity, stored in db.execute("SELECT identity, text FROM turns")
        if clean(text := archive.unpack(stored)) != text
    }
    for session, ordinal, action, target in db.execute("SELECT * FROM mentions").fetchall():
        if (cleaned := clean(target)) != target:
            place = "WHERE session = ? AND ordinal = ?"
            db.execute(
                f"UPDATE OR REPLACE mentions SET target = ? {place} AND action = ? AND target = ?",
                (cleaned, session, ordinal, action, target),
            )
            identities |= set(
                db.execute(f"SELECT identity FROM turns {place}", (session, ordinal)).fetchone()
            )
    sessions = set()
    compressor = zstandard.ZstdCompressor(level=1)
    for identity in identities:
        # The old identity would confirm a guess at the text. Copies go on sharing one.
        renamed = int.from_bytes(os.urandom(8), signed=True)
        held = db.execute("SELECT id, session, text FROM turns WHERE identity = ?", (identity,))
        for id, session, stored in held.fetchall():
            db.execute(
                "UPDATE turns SET text = ?, identity = ?, scrubbed = 1 WHERE id = ?",
                (archive.pack(clean(archive.unpack(stored)), compressor), renamed, id),
            )
            sessions.add(session)
    for id, *labels in db.execute("SELECT id, title, branch FROM sessions").fetchall():
        kept = [label and clean(label) for label in labels]
        if kept != labels or id in sessions:
            db.execute(
                "UPDATE sessions SET title = ?, branch = ?, scrubbed = 1 WHERE id = ?", (*kept, id)
            )
            sessions.add(id)
    return sessions


def as_scrubbed(
    db: sqlite3.Connection, session: str, turns: Sequence[NewTurn]
) -> dict[int, NewTurn]:
    """What to store in place of the turns that were scrubbed before, by their identity."""
    if not db.execute("SELECT 1 FROM turns WHERE scrubbed").fetchone():
        return {}
    slots: dict[int, list[tuple[str, int, int, Redacted]]] = {}
    for slot, holder, ordinal, identity, stored in db.execute(
        "SELECT slot, session, ordinal, identity, text FROM turns "
        "WHERE scrubbed AND slot IN (SELECT value FROM json_each(?)) "
        "ORDER BY session != ?, copied",
        (json.dumps([turn.slot for turn in turns]), session),
    ):
        slots.setdefault(slot, []).append((holder, ordinal, identity, archive.unpack(stored)))
    replacements = {}
    for turn in turns:
        for holder, ordinal, identity, text in slots.get(turn.slot, ()):
            if holder == session or could_be_scrubbed_to(turn.text, text):
                mentions = db.execute(
                    "SELECT action, target FROM mentions WHERE session = ? AND ordinal = ?",
                    (holder, ordinal),
                )
                replacements[turn.identity] = turn._replace(
                    identity=identity,
                    scrubbed=True,
                    text=text,
                    terms=index_terms(text, prose=turn.role in ("user", "assistant")),
                    mentions=tuple(Mention(*row) for row in mentions),
                )
                break
    return replacements
