"""Ranks the items that a plugin offers."""

from collections.abc import Collection, Iterator, Mapping

from hippo_core.recallable import Recallable
from hippo_core.terms import terms
from hippo_recall.search.forms import Forms, each_form, form_weights, forms_held, holders
from hippo_recall.search.hits import Hit
from hippo_recall.search.query import Query
from hippo_recall.search.scoring import Bag, term_scores


class ItemSearch:
    def __init__(self, offered: Recallable, query: Query) -> None:
        self._offered, self._query = offered, query
        self._forms: Forms = {}
        self.total = 0

    def frequencies(self, wanted: Collection[str]) -> Mapping[str, int]:
        forms = self._query.forms
        self.total, held = self._offered.frequencies([*wanted, *each_form(forms, wanted)])
        counts = {term: held.get(term, 0) for term in wanted}
        self._forms = {**self._forms, **forms_held(forms, held, counts)}
        return {term: holders(term, counts[term], self._forms, held) for term in wanted}

    def known(self, words: Collection[str]) -> Mapping[str, int]:
        return self._offered.frequencies(words)[1]

    def hits(self, weights: Mapping[str, float], limit: int) -> Iterator[Hit]:
        require = set(terms(" ".join(self._query.phrases)))
        wanted = limit * (50 if require else 5)
        asked = {**weights, **form_weights(weights, self._forms)}
        for item in self._offered.search(asked, require=require, limit=wanted) if weights else ():
            bag = Bag.of(item.text, self._forms)
            matches = term_scores(weights, (bag, 1))
            if matches and self._query.phrases_stand_in(item.text):
                yield Hit(item.kind, item.text, matches, item.factors, item=item, forms=bag.forms)
