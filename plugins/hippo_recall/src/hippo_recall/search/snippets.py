"""The part of a text that best matches a query."""

import re
from bisect import bisect
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from hippo_core.prose import SENTENCE_GAP
from hippo_core.terms import terms
from hippo_core.text import with_lf
from hippo_recall.search.forms import NO_FORMS, Forms
from hippo_recall.search.marking import Marker, Match
from hippo_recall.search.query import Query

# A sentence also ends with its paragraph, item or row.
_BREAK = SENTENCE_GAP + r"|\n(?=[ \t]*(?:\n|[-*+] |\d+[.)] |[#|>]|```))"


class Snippet(NamedTuple):
    text: str
    marks: list[tuple[int, int]]
    """Where the matching words stand in `text`."""
    terms: set[str]
    stale: str = ""
    """A line to put above it, if it has names that the code has lost."""


def snippet(
    text: str,
    weights: Mapping[str, float],
    width: int = 240,
    forms: Forms = NO_FORMS,
    query: Query | None = None,
) -> Snippet:
    """About `width` characters on one line. With the `query`, its own wording is preferred."""
    text, marker = " ".join(text.split()), Marker(weights, forms, query)
    found = marker.matches(text)
    windows = (
        [m for m in found[first : first + 40] if m is match or m.end <= match.start + width]
        for first, match in enumerate(found)
    )
    best = max(windows, key=marker.worth, default=[])
    first, last = (best[0].start, max(m.end for m in best)) if best else (0, 0)
    start, end = _bounds(text, first, last, width)
    lead, tail = "…" if start else "", "…" if end < len(text) else ""
    shown, shift = [m for m in found if start <= m.start < end], len(lead) - start
    return Snippet(
        text=f"{lead}{text[start:end]}{tail}",
        marks=[(left + shift, min(right, end) + shift) for left, right in marker.spans_of(shown)],
        terms={term for m in shown for term in m.terms},
    )


def sentences(
    text: str,
    weights: Mapping[str, float],
    width: int,
    forms: Forms = NO_FORMS,
    query: Query | None = None,
) -> Snippet:
    """Like `snippet`, for prose: whole sentences, unless the best one is longer than `width`."""
    parts = [" ".join(part.split()) for part in re.split(_BREAK, with_lf(text))]
    parts = [part for part in parts if part]
    held: list[list[Match]] = [[] for _ in parts]
    starts = list(accumulate((len(part) + 1 for part in parts), initial=0))
    line, marker = " ".join(parts), Marker(weights, forms, query)
    for match in marker.matches(line):
        held[bisect(starts, match.start) - 1].append(match)

    def reach(first: int) -> int:
        return max(bisect(starts, starts[first] + width + 1) - 1, first + 1)

    def weight(first: int) -> tuple[float, float]:
        together = [match for part in held[first : reach(first)] for match in part]
        return marker.worth(together), marker.worth(held[first])

    first = max((at for at in range(len(parts)) if held[at]), key=weight, default=0)
    stop = reach(first) if parts else 0
    # What comes before is added only to a scrap, or if all of it fits.
    room = width if starts[stop] <= width + 1 else width // 2
    while first and starts[stop] - starts[first - 1] <= room + 1:
        first -= 1
    # A heading, a list's number or a rule at the end announces what is not shown.
    while first + 1 < stop < len(parts) and not held[stop - 1] and _leads_on(parts[stop - 1]):
        stop -= 1
    return snippet(line[starts[first] : starts[stop]], weights, width, forms, query)


def _leads_on(part: str) -> bool:
    return part.startswith(("#", "```")) or part.rstrip("*").endswith(":") or not terms(part)


def _bounds(text: str, first: int, last: int, width: int) -> tuple[int, int]:
    """Widen the matches' span to `width`, cutting between words."""
    start = max(0, min(first - max(0, width - (last - first)) // 3, len(text) - width))
    end = start + width
    if start and (space := text.find(" ", start - 1, first)) >= 0:
        start = space + 1
    if end < len(text) and (space := text.rfind(" ", max(last, end - 30), end + 1)) >= 0:
        end = space
    return start, end
