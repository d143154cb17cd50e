"""Takes text out of one person's sessions, and keeps it out when their turns are read again."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from hippo_core.storage import NewTurn, Redacted, could_be_scrubbed_to
from hippo_core.terms import index_terms
from hippo_postgres import rows, storing

if TYPE_CHECKING:
    from hippo_postgres.server import Connection


def scrub(db: Connection, sessions: Iterable[str], clean: Callable[[str], str]) -> set[str]:
    # The old identity would confirm a guess at the text. Copies go on sharing one.
    renamed: dict[int, int] = defaultdict(lambda: int.from_bytes(os.urandom(8), signed=True))

    def cleaned(turn: NewTurn) -> NewTurn:
        mentions = tuple(each._replace(target=clean(each.target)) for each in turn.mentions)
        text = Redacted(clean(turn.text))
        if (text, mentions) == (turn.text, turn.mentions):
            return turn
        return _with_text(turn, text)._replace(identity=renamed[turn.identity], mentions=mentions)

    changed = set()
    for session in sessions:
        # A row lock, since PostgreSQL has room for only a few thousand advisory ones.
        held = "SELECT title, branch FROM sessions WHERE id = %s FOR UPDATE"
        for labels in db.execute(held, (session,)).fetchall():
            kept = tuple(label and clean(label) for label in labels)
            if storing.rewrite(db, session, cleaned) or kept != labels:
                db.execute(
                    "UPDATE sessions SET title = %s, branch = %s, scrubbed = true, "
                    "changed = pg_current_xact_id()::text::bigint WHERE id = %s",
                    (*kept, session),
                )
                changed.add(session)
    return changed


def as_scrubbed(db: Connection, session: str, turns: Sequence[NewTurn]) -> dict[int, NewTurn]:
    """What to store in place of the turns that were scrubbed before, by their identity."""
    by_slot: dict[int, list[NewTurn]] = {}
    for turn in turns:
        by_slot.setdefault(turn.slot, []).append(turn)
    replacements: dict[int, NewTurn] = {}
    for row in db.execute(
        f"SELECT {rows.WHOLE_TURN} FROM turns WHERE scrubbed AND slot = ANY (%s::bigint[]) "
        "AND (SELECT owner FROM sessions WHERE id = session) = current_user "
        "ORDER BY session != %s, copied",
        (list(by_slot), session),
    ):
        kept = rows.new_turn_from(row)
        for turn in by_slot[kept.slot]:
            if row[0] == session or could_be_scrubbed_to(turn.text, kept.text):
                known = turn._replace(identity=kept.identity, mentions=kept.mentions)
                replacements.setdefault(turn.identity, _with_text(known, kept.text))
    return replacements


def _with_text(turn: NewTurn, text: Redacted) -> NewTurn:
    terms = index_terms(text, prose=turn.role in ("user", "assistant"))
    return turn._replace(text=text, terms=terms, scrubbed=True)
