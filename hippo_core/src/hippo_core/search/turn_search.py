"""Ranks the turns that an index offers."""

from collections.abc import Iterator, Mapping
from functools import cache

from hippo_core.search.hits import Hit
from hippo_core.search.lookup import Lookup
from hippo_core.search.scoring import Bag, term_scores
from hippo_core.storage import Index, Scope, Turn


def turn_hits(
    index: Index,
    lookup: Lookup,
    weights: Mapping[str, float],
    scope: Scope,
    limit: int,
    *,
    tools: bool,
) -> Iterator[Hit]:
    turns = lookup.candidates(weights, scope, prose=True, wanted=max(3 * limit, 50))
    if tools:
        turns += lookup.candidates(weights, scope, prose=False, wanted=max(2 * limit, 20))
    session = cache(index.session)
    alike: dict[str, list[Turn]] = {}
    for turn in turns:
        alike.setdefault(turn.text, []).append(turn)
    for text, repeats in alike.items():
        turn = max(repeats, key=lambda turn: turn.ts)
        if matches := term_scores(weights, (Bag.of(text), 1)):
            yield Hit(
                "turn",
                text,
                matches,
                speaker(turn),
                turn,
                session(turn.session),
                repeats=len(repeats) - 1,
            )


def speaker(turn: Turn) -> dict[str, float]:
    """What people and agents said outranks what tools printed."""
    if turn.is_prose:
        return {}
    return {"a tool's error": 0.75} if turn.failed else {"a tool's text": 0.6}
