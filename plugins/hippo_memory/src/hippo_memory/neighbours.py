"""Picks the pairs of statements that are worth comparing, a bounded number for each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from hippo_memory.statements import Statement, blanks

_RAREST = 4
_LOOK_BACK = 3
_MAX_RIVALS = 4


def alike(statements: Sequence[Statement]) -> Iterator[tuple[int, int]]:
    """Each is paired with the last few that have its topic, or two of its rarest words."""
    counts = Counter(chain.from_iterable(statement.topic for statement in statements))
    # A word that stands in one statement alone leads to no other.
    shared = sorted((count, word) for word, count in counts.items() if count > 1)
    rank = {word: place for place, (_, word) in enumerate(shared)}
    latest: dict[object, tuple[int, ...]] = {}
    for place, statement in enumerate(statements):
        rarest = sorted([rank[word] for word in statement.topic if word in rank])[:_RAREST]
        earlier: set[int] = set()
        for key in (statement.topic, *combinations(rarest, 2)):
            found = latest.get(key, ())
            earlier.update(found)
            latest[key] = (place, *found[: _LOOK_BACK - 1])
        yield from ((other, place) for other in sorted(earlier))


def rivals(statements: Sequence[Statement]) -> Iterator[tuple[int, int]]:
    """Pairs that differ in one value only. Many such are a series, and no disagreement."""
    families = defaultdict(list)
    for place, statement in enumerate(statements):
        for blank in blanks(statement):
            families[blank].append(place)
    for family in families.values():
        if len(family) <= _MAX_RIVALS:
            yield from combinations(family, 2)
