"""What a search finds."""

from collections.abc import Mapping
from typing import NamedTuple

from hippo_core.notes.note import Note
from hippo_core.storage import Session, Turn


class Hit(NamedTuple):
    kind: str
    text: str
    """The whole turn or section."""
    matches: Mapping[str, float]
    """What each term adds to the score."""
    factors: Mapping[str, float]
    """What that sum is multiplied by, by reason."""
    turn: Turn | None = None
    session: Session | None = None
    note: Note | None = None
    heading: str = ""
    repeats: int = 0
    """Further turns that have the same text."""

    @property
    def score(self) -> float:
        score = sum(self.matches.values())
        for factor in self.factors.values():
            score *= factor
        return score
