"""The part of a text that best matches a query."""

import re
from bisect import bisect
from collections.abc import Iterator, Mapping
from itertools import accumulate, islice
from math import fsum
from typing import NamedTuple

from hippo_core.letters import WORD
from hippo_core.prose import SENTENCE_GAP
from hippo_core.terms import is_unspaced, terms
from hippo_core.text import with_lf
from hippo_recall.search.forms import NO_FORMS, Forms, terms_in

_MAX_MATCHES = 500
# A sentence also ends with its paragraph, item or row.
_BREAK = SENTENCE_GAP + r"|\n(?=[ \t]*(?:\n|[-*+] |\d+[.)] |[#|>]|```))"


class Snippet(NamedTuple):
    text: str
    marks: list[tuple[int, int]]
    """Where the matching words stand in `text`."""
    terms: set[str]
    stale: str = ""
    """A line to put above it, if it has names that the code has lost."""


class _Match(NamedTuple):
    start: int
    end: int
    terms: set[str]


def snippet(
    text: str, weights: Mapping[str, float], width: int = 240, forms: Forms = NO_FORMS
) -> Snippet:
    """About `width` characters on one line."""
    text = " ".join(text.split())
    found = list(islice(_matches(text, weights, forms), _MAX_MATCHES))
    best: list[_Match] = []
    best_weight = 0.0
    for first, match in enumerate(found):
        window = [
            m for m in found[first : first + 40] if m is match or m.end <= match.start + width
        ]
        weight = fsum(weights[term] for term in {term for m in window for term in m.terms})
        if weight > best_weight:
            best, best_weight = window, weight
    start, end = _bounds(text, best[0].start if best else 0, best[-1].end if best else 0, width)
    lead, tail = "…" if start else "", "…" if end < len(text) else ""
    shown = [m for m in found if start <= m.start < end]
    return Snippet(
        text=f"{lead}{text[start:end]}{tail}",
        marks=[(m.start - start + len(lead), min(m.end, end) - start + len(lead)) for m in shown],
        terms={term for m in shown for term in m.terms},
    )


def sentences(
    text: str, weights: Mapping[str, float], width: int, forms: Forms = NO_FORMS
) -> Snippet:
    """Like `snippet`, for prose: whole sentences, unless the best one is longer than `width`."""
    parts = [" ".join(part.split()) for part in re.split(_BREAK, with_lf(text))]
    parts = [part for part in parts if part]
    held: list[set[str]] = [set() for _ in parts]
    starts = list(accumulate((len(part) + 1 for part in parts), initial=0))
    line = " ".join(parts)
    for match in islice(_matches(line, weights, forms), _MAX_MATCHES):
        held[bisect(starts, match.start) - 1] |= match.terms

    def reach(first: int) -> int:
        return max(bisect(starts, starts[first] + width + 1) - 1, first + 1)

    def weight(first: int) -> tuple[float, float]:
        together = set().union(*held[first : reach(first)])
        return fsum(map(weights.__getitem__, together)), fsum(map(weights.__getitem__, held[first]))

    first = max((at for at in range(len(parts)) if held[at]), key=weight, default=0)
    stop = reach(first) if parts else 0
    # What comes before is added only to a scrap, or if all of it fits.
    room = width if starts[stop] <= width + 1 else width // 2
    while first and starts[stop] - starts[first - 1] <= room + 1:
        first -= 1
    # A heading, a list's number or a rule at the end announces what is not shown.
    while first + 1 < stop < len(parts) and not held[stop - 1] and _leads_on(parts[stop - 1]):
        stop -= 1
    return snippet(line[starts[first] : starts[stop]], weights, width, forms)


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


def _matches(text: str, weights: Mapping[str, float], forms: Forms) -> Iterator[_Match]:
    # Most of a long text matches nothing, and whole stretches are quicker to rule out than words.
    for stretch in re.finditer(r".{1,300}\S*", text):
        if not forms and weights.keys().isdisjoint(terms(stretch[0])):
            continue
        for word in re.finditer(WORD, stretch[0]):
            if held := weights.keys() & terms_in(word[0], forms):
                yield from _marks(word[0], stretch.start() + word.start(), held)


def _marks(word: str, start: int, held: set[str]) -> list[_Match]:
    if not any(map(is_unspaced, word)):
        return [_Match(start, start + len(word), held)]
    # A whole sentence of such a script is one run of letters, so mark the terms themselves.
    places = sorted((max(word.lower().find(term), 0), term) for term in held)
    return [_Match(start + at, start + at + len(term), {term}) for at, term in places]
