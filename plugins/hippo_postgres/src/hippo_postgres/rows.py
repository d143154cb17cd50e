"""How turns and terms are written as rows, and read back."""

import json
from collections.abc import Iterable
from datetime import UTC
from hashlib import blake2b
from typing import Any

from hippo_core.indexing import StoredTurn
from hippo_core.storage import Mention, NewTurn, Turn

TURN = "session, ordinal, role, origin, ts, text, tool_name, failed, copied"
WHOLE_TURN = f"{TURN}, identity, slot, scrubbed, mentions"
TURNS_OF_SESSION = f"SELECT {WHOLE_TURN} FROM turns WHERE session = %s ORDER BY ordinal"
ORIGINAL = "origin != 'system' AND NOT copied"
PROSE = "role IN ('user', 'assistant')"

# A tsvector holds a megabyte. Only a very long text in a script without spaces comes near.
_MAX_TERMS, _MAX_TERM_BYTES = 80_000, 2000


def turn_from(row: Any) -> Turn:
    return Turn(*_turn_fields(row))


def stored_turn_from(row: Any) -> StoredTurn:
    fields: tuple[Any, ...] = (*_turn_fields(row[:-1]), mentions_from(row[-1]))
    return StoredTurn(*fields)


def _turn_fields(row: Any) -> tuple[Any, ...]:
    session, ordinal, role, origin, ts, text, *rest = row
    return session, ordinal, role, origin, ts.astimezone(UTC), text.decode(), *rest


def mentions_from(stored: str | None) -> tuple[Mention, ...]:
    return tuple(Mention(*pair) for pair in json.loads(stored or "[]"))


def row_of(session: str, ordinal: int, turn: NewTurn, labels: Iterable[str]) -> tuple[Any, ...]:
    """The columns of `WHOLE_TURN`, and the terms if the turn is searchable."""
    mentions = list(dict.fromkeys(turn.mentions)) if turn.is_original else None
    terms = [*labels, *dict.fromkeys(turn.terms.split())][:_MAX_TERMS]
    return (
        *(session, ordinal, turn.role, turn.origin, turn.ts, turn.text.encode()),
        *(storable(turn.tool_name), turn.failed, turn.copied, turn.identity, turn.slot),
        *(turn.scrubbed, json.dumps(mentions) if mentions else None),
        " ".join(map(lexeme, terms)) if turn.is_original else None,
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
