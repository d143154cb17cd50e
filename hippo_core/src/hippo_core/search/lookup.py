"""Asks an index about stemmed terms, although it holds a tool's words as they were spelt."""

from collections.abc import Collection, Mapping

from hippo_core.search.query import Query
from hippo_core.storage import Index, Scope, Turn
from hippo_core.terms import spellings, terms

_MAX_PHRASE_CANDIDATES = 20_000


class Lookup:
    def __init__(self, index: Index, query: Query) -> None:
        self._index, self._query = index, query
        self._spellings = {term: spellings(term) for term in query.terms}
        for word in query.words:
            self._spellings.get(next(iter(terms(word)), ""), set()).add(word)
        self.total, self._held = index.frequencies(set().union(*self._spellings.values()))

    def frequency(self, term: str) -> int:
        return min(self.total, sum(self._held[word] for word in self._spellings[term]))

    def candidates(
        self, weights: Mapping[str, float], scope: Scope, *, prose: bool, wanted: int
    ) -> list[Turn]:
        """Turns that hold the query's phrases and are likely to rank well."""
        require: Collection[str] = {word for p in self._query.phrases for word in _words(p, prose)}
        if not prose:
            spelt = ((word, weight) for t, weight in weights.items() for word in self._spellings[t])
            weights = {word: weight for word, weight in spelt if self._held[word]}
        # The index knows terms but not their order, so a phrase may need a longer look.
        asked = wanted
        while True:
            offered = self._index.search(weights, scope, prose=prose, require=require, limit=asked)
            turns = [turn for turn in offered if self._query.phrases_stand_in(turn.text)]
            if turns[wanted // 5 :] or len(offered) < asked or asked >= _MAX_PHRASE_CANDIDATES:
                return turns
            asked *= 8


def _words(phrase: str, prose: bool) -> list[str]:
    # A tool's word with an accent is stored as its stem, and the phrase has lost the accents.
    stems = terms(phrase)
    return stems if prose else [word for word in phrase.split() if word in stems]
