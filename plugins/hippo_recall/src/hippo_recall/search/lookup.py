"""Asks an index about stemmed terms, although it holds a tool's words as they were spelt."""

from collections.abc import Collection, Mapping

from hippo_core.storage import Index, Scope, Turn
from hippo_core.terms import spellings, terms
from hippo_recall.search.query import Query

_MAX_PHRASE_CANDIDATES = 20_000


class Lookup:
    def __init__(self, index: Index, query: Query) -> None:
        self._index, self._query = index, query
        self._held: dict[str, dict[str, int]] = {}
        """For each term, how many turns hold each of its spellings."""
        self.total = 0

    def frequencies(self, wanted: Collection[str]) -> dict[str, int]:
        spelt = {term: spellings(term) for term in wanted}
        for word in self._query.words:
            spelt.get(next(iter(terms(word)), ""), set()).add(word)
        self.total, held = self._index.frequencies(set().union(*spelt.values()))
        self._held |= {term: {w: held[w] for w in spelt[term] if held[w]} for term in wanted}
        return {term: min(self.total, sum(self._held[term].values())) for term in wanted}

    def candidates(
        self, weights: Mapping[str, float], scope: Scope, *, prose: bool, wanted: int
    ) -> list[Turn]:
        """Turns that hold the query's phrases and are likely to rank well."""
        require: Collection[str] = {word for p in self._query.phrases for word in _words(p, prose)}
        if not prose:
            weights = {word: weight for t, weight in weights.items() for word in self._held[t]}
        # The index knows terms but not their order, so a phrase may need a longer look.
        asked = wanted
        while weights:
            offered = self._index.search(weights, scope, prose=prose, require=require, limit=asked)
            turns = [turn for turn in offered if self._query.phrases_stand_in(turn.text)]
            # Repeats will collapse into one hit, so they must not crowd out the rest.
            enough = len({turn.text for turn in turns}) > wanted // 5
            if enough or len(offered) < asked or asked >= _MAX_PHRASE_CANDIDATES:
                return turns
            asked *= 8
        return []


def _words(phrase: str, prose: bool) -> list[str]:
    # A tool's word with an accent is stored as its stem, and the phrase has lost the accents.
    stems = terms(phrase)
    return stems if prose else [word for word in phrase.split() if word in stems]
