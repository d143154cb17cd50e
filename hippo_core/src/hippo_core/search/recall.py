"""Searches history and notes together."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from hippo_core.notes.note import Note
from hippo_core.search.hits import Hit
from hippo_core.search.lookup import Lookup
from hippo_core.search.note_search import NoteSearch
from hippo_core.search.query import Query
from hippo_core.search.scoring import rarity
from hippo_core.search.turn_search import turn_hits
from hippo_core.storage import Index, Scope

_MAX_TERMS = 32
_LITERAL_FACTOR = 1.5


class Results(NamedTuple):
    hits: list[Hit]
    weights: Mapping[str, float]
    """The terms that were searched for, each with its weight."""


def recall(
    query: Query,
    index: Index | None,
    notes: Iterable[Note],
    scope: Scope,
    limit: int,
    *,
    tools: bool = True,
) -> Results:
    """The best hits among the index's turns and the notes."""
    if not query.terms:
        return Results([], {})
    in_notes = NoteSearch(notes, query)
    in_turns = Lookup(index, query) if index else None
    places: list[NoteSearch | Lookup] = [in_notes, in_turns] if in_turns else [in_notes]
    held = {term: sum(place.frequency(term) for place in places) for term in query.terms}
    known = sorted(filter(held.get, held), key=held.__getitem__)[:_MAX_TERMS]
    weights = rarity(sum(place.total for place in places), {term: held[term] for term in known})
    if not weights:
        return Results([], {})
    hits = list(in_notes.hits(weights, max(2 * limit, 20)))
    if index and in_turns:
        hits += turn_hits(index, in_turns, weights, scope, limit, tools=tools)
    hits = [_with_literals(hit, query.literals) for hit in hits]
    return Results(sorted(hits, key=_rank, reverse=True)[:limit], weights)


def _with_literals(hit: Hit, literals: Collection[str]) -> Hit:
    text = hit.text.lower() if literals else ""
    share = sum(literal in text for literal in literals) / max(len(literals), 1)
    if not share:
        return hit
    return hit._replace(factors={**hit.factors, "exact spelling": _LITERAL_FACTOR**share})


def _rank(hit: Hit) -> tuple[float, float]:
    return round(hit.score, 6), hit.turn.ts.timestamp() if hit.turn else 0
