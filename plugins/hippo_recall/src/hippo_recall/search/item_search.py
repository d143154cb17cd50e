"""Ranks the items that a plugin offers."""

from collections.abc import Collection, Iterator, Mapping

from hippo_core.recallable import Recallable
from hippo_core.terms import terms
from hippo_recall.search.hits import Hit
from hippo_recall.search.query import Query
from hippo_recall.search.scoring import Bag, term_scores


class ItemSearch:
    def __init__(self, offered: Recallable, query: Query) -> None:
        self._offered, self._query = offered, query
        self.total = 0

    def frequencies(self, wanted: Collection[str]) -> Mapping[str, int]:
        self.total, held = self._offered.frequencies(wanted)
        return held

    known = frequencies

    def hits(self, weights: Mapping[str, float], limit: int) -> Iterator[Hit]:
        require = set(terms(" ".join(self._query.phrases)))
        wanted = max(limit, 10) * (50 if require else 5)
        for item in self._offered.search(weights, require=require, limit=wanted) if weights else ():
            matches = term_scores(weights, (Bag.of(item.text), 1))
            if matches and self._query.phrases_stand_in(item.text):
                yield Hit(item.kind, item.text, matches, item.factors, item=item)
