"""BM25, for turns and notes alike."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from hippo_core.terms import terms

_SATURATION = 1.2
_LENGTH_EFFECT = 0.4
_USUAL_TERMS = 50


class Bag(NamedTuple):
    """A text's terms, counted."""

    counts: Mapping[str, int]
    length: int

    @classmethod
    def of(cls, text: str) -> "Bag":
        found = terms(text)
        return cls(Counter(found), len(found))

    def density(self, term: str) -> float:
        """How often the term occurs, less for a long text."""
        stretch = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * self.length / _USUAL_TERMS
        return self.counts.get(term, 0) / stretch


def rarity(total: int, frequencies: Mapping[str, int]) -> dict[str, float]:
    """Each term's weight, given how many of `total` texts hold it."""
    return {
        term: math.log(1 + (max(total - held, 0) + 0.5) / (held + 0.5))
        for term, held in frequencies.items()
    }


def term_scores(weights: Mapping[str, float], *fields: tuple[Bag, float]) -> dict[str, float]:
    """What each term adds to the score of a text made of weighted fields."""
    scores = {}
    for term, weight in weights.items():
        density = sum(share * bag.density(term) for bag, share in fields if term in bag.counts)
        if density:
            scores[term] = weight * saturated(density)
    return scores


def saturated(density: float) -> float:
    """Each further occurrence of a term adds less."""
    return density * (_SATURATION + 1) / (density + _SATURATION)
