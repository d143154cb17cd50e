"""How turns and terms are written as rows, and read back."""

import json
from collections.abc import Iterable
from datetime import UTC
from hashlib import blake2b
from typing import Any

from hippo_core.storage import Mention, NewTurn, Redacted, Turn

TURN = "session, ordinal, role, origin, ts, text, tool_name, failed, copied"
WHOLE_TURN = f"{TURN}, identity, slot, scrubbed, mentions"
ORIGINAL = "origin != 'system' AND NOT copied"
PROSE = "role IN ('user', 'assistant')"

# A tsvector holds a megabyte. Only a very long text in a script without spaces comes near.
_MAX_TERMS, _MAX_TERM_BYTES = 80_000, 2000


def turn_from(row: Any) -> Turn:
    session, ordinal, role, origin, ts, text, *rest = row[:9]
    return Turn(session, ordinal, role, origin, ts.astimezone(UTC), Redacted(text.decode()), *rest)


def new_turn_from(row: Any) -> NewTurn:
    identity, slot, scrubbed, mentions = row[9:]
    return turn_from(row).exported(identity, slot, mentions_from(mentions), scrubbed)


def mentions_from(stored: str | None) -> list[Mention]:
    return [Mention(*pair) for pair in json.loads(stored or "[]")]


def row_of(session: str, ordinal: int, turn: NewTurn, labels: Iterable[str]) -> tuple[Any, ...]:
    """The columns of `WHOLE_TURN`, and the terms if the turn is searchable."""
    original = turn.origin != "system" and not turn.copied
    mentions = list(dict.fromkeys(turn.mentions)) if original else None
    terms = [*labels, *dict.fromkeys(turn.terms.split())][:_MAX_TERMS]
    return (
        *(session, ordinal, turn.role, turn.origin, turn.ts, turn.text.encode()),
        *(storable(turn.tool_name), turn.failed, turn.copied, turn.identity, turn.slot),
        *(turn.scrubbed, json.dumps(mentions) if mentions else None),
        " ".join(map(lexeme, terms)) if original else None,
    )


def storable(text: str | None) -> str | None:
    return text and text.replace("\0", "\ufffd")


def lexeme(term: str) -> str:
    """Quoted, so that PostgreSQL neither splits nor stems it."""
    return "'" + term[: _MAX_TERM_BYTES // 4].replace("\\", "\\\\").replace("'", "''") + "'"


def labels(agent: str | None, project: str | None) -> list[str]:
    """Terms that no text can hold, with which the GIN index itself narrows a search."""
    named = (("agent", agent), ("project", project))
    return [
        f"{kind} {blake2b(ascii(name).encode(), digest_size=8).hexdigest()}"
        for kind, name in named
        if name
    ]
