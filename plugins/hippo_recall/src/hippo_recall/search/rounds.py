"""Keeps the order of hits the same, however many are asked for.

A score depends on which other candidates were read, and reading enough for any limit would make
the usual search slow. So the first ten hits always come from the same short look, the next twenty
from a longer one, and so on.
"""

from collections.abc import Callable, Hashable, Sequence

from hippo_recall.search.hits import Hit

_GROWTH = 3
_DEEPER = "being found by a longer search"


def in_rounds(best: Callable[[int], Sequence[Hit]], limit: int, depth: int = 10) -> list[Hit]:
    """`best` gives the hits of a look of some depth, in order. `depth` is that of the first."""
    hits: dict[Hashable, Hit] = {}
    while True:
        found = best(depth)
        ceiling = min((hit.score for hit in hits.values()), default=None)
        for hit in found:
            if len(hits) < depth and hit.identity not in hits:
                hits[hit.identity] = hit if ceiling is None else _at_most(ceiling, hit)
        if len(hits) >= limit or len(found) <= depth // 2:
            return list(hits.values())[:limit]
        depth *= _GROWTH


def _at_most(ceiling: float, hit: Hit) -> Hit:
    if hit.score <= ceiling:
        return hit
    factor = ceiling / hit.score
    return hit._replace(factors={**hit.factors, _DEEPER: factor}, meaning=hit.meaning * factor)
