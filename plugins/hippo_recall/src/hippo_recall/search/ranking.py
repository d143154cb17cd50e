"""Searches history and notes together."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Protocol

from hippo_core.notes import Note
from hippo_core.recallable import Recallable
from hippo_core.storage import Index, Scope
from hippo_core.terms import terms
from hippo_recall.search.hits import Hit, Results
from hippo_recall.search.item_search import ItemSearch
from hippo_recall.search.lookup import Lookup
from hippo_recall.search.note_search import NoteSearch
from hippo_recall.search.query import Query
from hippo_recall.search.rounds import in_rounds
from hippo_recall.search.scoring import rarity
from hippo_recall.search.turn_search import TurnSearch
from hippo_recall.search.typos import near_terms
from hippo_recall.search.wordings import Wordings

_MAX_TERMS = 32
_MAX_TYPOS = 3
_LITERAL_FACTOR = 1.5
_PERIOD_TERM_SHARE = 0.3
_TYPO_SHARE = 0.8
_COMMON_SHARE = 0.03
_FURTHER_DOCUMENT, _LAST_DOCUMENT = 0.85, 0.3


class _Place(Protocol):
    """Something that is searched."""

    @property
    def total(self) -> int: ...

    def frequencies(self, terms: Collection[str]) -> Mapping[str, int]:
        """How many of its texts hold each term, in any of its spellings."""

    def known(self, words: Collection[str]) -> Mapping[str, int]:
        """A quicker count for many guesses, of which few exist. It may leave out the others."""

    def hits(self, weights: Mapping[str, float], limit: int) -> Iterable[Hit]: ...


def rank(
    query: Query,
    index: Index | None,
    notes: Iterable[Note],
    scope: Scope,
    limit: int,
    *,
    tools: bool = True,
    recallables: Sequence[Recallable] = (),
) -> Results:
    """The best hits among the index's turns, the notes and what plugins offer."""
    search = Search(query, index, notes, scope, tools=tools, recallables=recallables)
    return search.results._replace(hits=in_rounds(search.best, limit))


class Search:
    """Weighs a query's terms once, and then looks for them as deeply as it is asked to."""

    def __init__(
        self,
        query: Query,
        index: Index | None,
        notes: Iterable[Note],
        scope: Scope,
        *,
        tools: bool = True,
        recallables: Sequence[Recallable] = (),
        documents: Iterable[Note] = (),
    ) -> None:
        places: list[_Place] = [NoteSearch(notes, query), NoteSearch(documents, query, "document")]
        places += [ItemSearch(offered, query) for offered in recallables]
        if index:
            places.append(TurnSearch(index, Lookup(index, query), query, scope, tools=tools))
        held = _frequencies(places, query.terms)
        corrections = _corrections(query, held, places)
        held |= _frequencies(places, set(corrections.values()) - held.keys())
        known = sorted(filter(held.get, held), key=held.__getitem__)[:_MAX_TERMS]
        total = sum(place.total for place in places)
        weights = rarity(total, {term: held[term] for term in known})
        for term in weights:
            weights[term] *= _PERIOD_TERM_SHARE if term in query.period_terms else 1
            weights[term] *= 1 if term in query.terms else _TYPO_SHARE
        common = frozenset(term for term in known if held[term] > max(10, _COMMON_SHARE * total))
        self._query, self._places = query, places
        self._wordings = Wordings(query) if tools and index else None
        self.results = Results([], weights, corrections, recallables, common, query)
        """Without hits."""

    def best(self, depth: int) -> list[Hit]:
        query, weights = self._query, self.results.weights
        found = (hit for place in self._places for hit in place.hits(weights, depth))
        hits = [_with_literals(hit, query) for hit in found]
        if wordings := self._wordings:
            hits = [hit if hit.turn else wordings.quoted(hit, weights) for hit in hits]
        if pull := query.pull_request:
            # A turn has been judged already, with what its session shows.
            unit = weights.get(pull.number, 0)
            hits = [
                h if h.turn else h.naming(pull.label, unit * pull.clarity(h.text)) for h in hits
            ]
            hits = [hit for hit in hits if pull.label in hit.matches or not pull.is_whole_query]
        return best_first(_with_fewer_documents(hits))


def _with_fewer_documents(hits: Sequence[Hit]) -> list[Hit]:
    """A manual has the same words on many pages, which must not crowd out notes and history."""
    documents = best_first(hit for hit in hits if hit.kind == "document")
    return [hit for hit in hits if hit.kind != "document"] + [
        hit.scaled("following other documents", max(_FURTHER_DOCUMENT**at, _LAST_DOCUMENT))
        for at, hit in enumerate(documents)
    ]


def best_first(hits: Iterable[Hit]) -> list[Hit]:
    def standing(hit: Hit) -> tuple[float, float]:
        return round(hit.score, 6), hit.turn.ts.timestamp() if hit.turn else 0

    return sorted(hits, key=standing, reverse=True)


def _frequencies(places: Sequence[_Place], wanted: Collection[str]) -> dict[str, int]:
    counts = [place.frequencies(wanted) for place in places] if wanted else []
    return {term: sum(count.get(term, 0) for count in counts) for term in wanted}


def _corrections(query: Query, held: Mapping[str, int], places: Sequence[_Place]) -> dict[str, str]:
    stems = {word: terms(word)[0] for word in query.words if word.isalpha() and terms(word)}
    exact = {*query.period_terms, *terms(" ".join(query.phrases))}
    absent = [word for word, stem in stems.items() if held.get(stem) == 0 and stem not in exact]
    corrections = {}
    for word in sorted(absent, key=lambda word: (-len(word), word))[:_MAX_TYPOS]:
        if near := near_terms(word):
            found = [item for place in places for item in place.known(near).items() if item[1]]
            # People seldom get the first letter wrong.
            likely = max(found, key=lambda f: (f[0][0] == word[0], f[1], f[0]), default=None)
            if likely:
                corrections[word] = terms(likely[0])[0]
    return corrections


def _with_literals(hit: Hit, query: Query) -> Hit:
    if not query.literals:
        return hit
    text = hit.text.lower()
    share = sum(literal in text for literal in query.literals) / len(query.literals)
    return hit.scaled("exact spelling", _LITERAL_FACTOR**share)
