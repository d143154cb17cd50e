"""Asks an index about stemmed terms, although it holds a tool's words as they were spelt."""

from collections.abc import Callable, Collection, Mapping, Sequence

from hippo_core.storage import Index, Scope, Turn
from hippo_core.terms import plain_words, spellings, terms
from hippo_recall.search.forms import Forms, each_form, form_weights, forms_held, holders
from hippo_recall.search.pull_requests import PullRequest
from hippo_recall.search.query import Query

_MAX_PHRASE_CANDIDATES = 20_000
_PRINTED = 8
_PULL_WORDS = ("pr", "mr", "pull", "pulls", "requests", "pullrequest")


class Lookup:
    def __init__(self, index: Index, query: Query) -> None:
        self._index, self._query = index, query
        self._held: dict[str, dict[str, int]] = {}
        """For each term, how many turns hold each of its spellings."""
        self.forms: Forms = {}
        """Those of the query that the index holds."""
        self.total = 0

    def frequencies(self, wanted: Collection[str]) -> dict[str, int]:
        spelt = {term: spellings(term) for term in wanted}
        for word in self._query.words:
            spelt.get(next(iter(terms(word)), ""), set()).add(word)
        asked = set(each_form(self._query.forms, wanted)).union(*spelt.values())
        self.total, held = self._index.frequencies(asked)
        self._held |= {term: {w: held[w] for w in spelt[term] if held[w]} for term in wanted}
        counts = {term: min(self.total, sum(self._held[term].values())) for term in wanted}
        self.forms = {**self.forms, **forms_held(self._query.forms, held, counts)}
        return {term: holders(term, count, self.forms, held) for term, count in counts.items()}

    def candidates(
        self, weights: Mapping[str, float], scope: Scope, *, prose: bool, wanted: int
    ) -> list[Turn]:
        """Turns that hold the query's phrases and are likely to rank well."""
        require: Collection[str] = {word for p in self._query.phrases for word in _words(p, prose)}
        passes = self._query.phrases_stand_in
        return self._passing(passes, weights, require, scope, prose, wanted, {})

    def printing(self, words: str, weights: Mapping[str, float], scope: Scope) -> Sequence[Turn]:
        """A few of the tools' turns that hold all these words, in any order."""
        if not (require := set(plain_words(words))):
            return []
        asked = {word: weight for term, weight in weights.items() for word in self._held[term]}
        found = self._index.search(asked, scope, prose=False, require=require, limit=_PRINTED)
        return [turn for turn in found if self._query.phrases_stand_in(turn.text)]

    def naming(
        self,
        pull: PullRequest,
        weights: Mapping[str, float],
        scope: Scope,
        *,
        prose: bool,
        wanted: int,
    ) -> list[Turn]:
        """Turns that may name the pull request. Far more hold its number for another reason."""
        hints = [*_PULL_WORDS, *plain_words(" ".join(pull.repository))]
        hints = terms(" ".join(hints)) if prose else hints
        return self._passing(
            lambda text: pull.clarity(text) > 0,
            weights,
            [pull.number],
            scope,
            prose,
            wanted,
            dict.fromkeys(hints, weights[pull.number]),
        )

    def _passing(
        self,
        passes: Callable[[str], bool],
        weights: Mapping[str, float],
        require: Collection[str],
        scope: Scope,
        prose: bool,
        wanted: int,
        hints: Mapping[str, float],
    ) -> list[Turn]:
        others = {**hints, **form_weights(weights, self.forms)}
        if not prose:
            weights = {word: weight for t, weight in weights.items() for word in self._held[t]}
        weights = {**weights, **others}
        # The index knows terms but not their order, so a phrase may need a longer look.
        asked = wanted
        while weights:
            offered = self._index.search(weights, scope, prose=prose, require=require, limit=asked)
            turns = [turn for turn in offered if passes(turn.text)]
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
