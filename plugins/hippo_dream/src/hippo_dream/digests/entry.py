"""The parts of a digest that have an id."""

from collections.abc import Sequence
from datetime import datetime
from hashlib import blake2b
from typing import NamedTuple

ID_START = "dig_"


class Entry(NamedTuple):
    """The outcome, an open item or a lesson: what is found, and can be forgotten, alone."""

    id: str
    session: str
    kind: str
    """`outcome`, `open`, or the lesson's."""
    text: str
    at: datetime | None = None
    ordinal: int | None = None
    """Of the first turn that it quotes."""
    files: Sequence[str] = ()
    notes: Sequence[str] = ()
    needs_landing: bool = False


def entry_id(session: str, text: str) -> str:
    """It owes nothing to the entry's place, so it is the same in a backup and after reading on."""
    return ID_START + blake2b(f"{session}\n{text}".encode(), digest_size=6).hexdigest()
