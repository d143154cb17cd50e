"""What a search finds."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import prod
from typing import NamedTuple

from hippo_core.notes import Note
from hippo_core.recallable import Item, Recallable
from hippo_core.storage import Session, Turn
from hippo_recall.search.forms import NO_FORMS, Forms
from hippo_recall.search.query import Query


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
    item: Item | None = None
    likeness: float | None = None
    """How near to the query it is in meaning, if that was measured."""
    meaning: float = 0
    """What that adds to the score, after the factors."""
    is_plugins_text: bool = False
    """Whether the text is a plugin's account of the whole note."""
    front_matter: str = ""
    """The note's, if a term matches only there."""
    forms: Forms = NO_FORMS
    """The forms of the query's terms that the text has."""

    @property
    def identity(self) -> Hashable:
        """A note is one hit, by its best section, and so are the repeats of a turn."""
        if self.note:
            return self.kind, self.note.path
        return self.kind, self.item.id if self.item else " ".join(self.text.split())

    @property
    def session_id(self) -> str:
        """Of the session that it is from or tells of, if any."""
        return self.turn.session if self.turn else self.item.session if self.item else ""

    @property
    def score(self) -> float:
        return sum(self.matches.values()) * prod(self.factors.values()) + self.meaning

    def naming(self, name: str, score: float) -> "Hit":
        """With a further match, which is no term."""
        return self._replace(matches={**self.matches, name: score}) if score else self

    def scaled(self, reason: str, factor: float) -> "Hit":
        if round(factor, 2) == 1:
            return self
        return self._replace(factors={**self.factors, reason: factor})


class Results(NamedTuple):
    hits: list[Hit]
    weights: Mapping[str, float]
    """The terms that were searched for, each with its weight."""
    corrections: Mapping[str, str]
    """For each word that nothing holds, the near term that was searched for in its place."""
    recallables: Sequence[Recallable] = ()
    commonplace: frozenset[str] = frozenset()
    """The terms that so many texts hold that sharing one shows little."""
    query: Query | None = None

    def delivered(self, hits: Iterable[Hit]) -> None:
        """Say which hits were shown, since a memory grows stronger by being recalled."""
        items = [hit.item for hit in hits if hit.item]
        for offered in self.recallables:
            offered.delivered(items)
