"""BM25, for turns and notes alike."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from hippo_core.terms import forms, terms
from hippo_recall.search.forms import GUESS_SHARE, NO_FORMS, Forms

_SATURATION = 1.2
_LENGTH_EFFECT = 0.4
_USUAL_TERMS = 50


class Bag(NamedTuple):
    """A text's terms, counted."""

    counts: Mapping[str, int]
    length: int
    forms: Forms = NO_FORMS
    """The forms that it has of terms that are searched for."""
    shares: Mapping[str, float] = {}
    """How much a term counts that it has only in another form."""

    @classmethod
    def of(cls, text: str, wanted: Forms = NO_FORMS) -> "Bag":
        found = terms(text)
        counts, held, shares = Counter(found), {}, {}
        others = Counter(forms(text)) if wanted else {}
        for term in wanted if others else ():
            if own := {form: share for form, share in wanted[term].items() if form in others}:
                share = max(own.values())
                if term not in counts:
                    shares[term] = share
                if term not in counts or share > GUESS_SHARE:
                    held[term] = own
                    counts[term] = max(counts[term], *map(others.__getitem__, own))
        return cls(counts, len(found), held, shares)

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
        if holding := [(bag, share) for bag, share in fields if term in bag.counts]:
            # Where one field has the term itself, a guess in another adds nothing.
            best = max(bag.shares.get(term, 1) for bag, _ in holding)
            density = sum(
                share * bag.density(term)
                for bag, share in holding
                if bag.shares.get(term, 1) > best / 2
            )
            scores[term] = weight * best * saturated(density)
    return scores


def saturated(density: float) -> float:
    """Each further occurrence of a term adds less."""
    return density * (_SATURATION + 1) / (density + _SATURATION)
