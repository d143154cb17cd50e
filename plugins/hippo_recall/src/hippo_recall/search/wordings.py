"""The parts of a query that may have been copied from somewhere: a message, a quote or a name."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from hippo_core.lazy import regex
from hippo_core.terms import terms
from hippo_recall.search.hits import Hit
from hippo_recall.search.query import STOP_TERMS, Query, wording

_VERBATIM_EFFECT = 1.5
# Fewer words in a row are a subject, which files and logs happen to name too.
_RUN, _MAX_RUNS = 4, 40
_SOUGHT = 5
_IDENTIFIER = r"[^\W_]_+[^\W_]|[a-z][A-Z][a-z]|[A-Za-z]-?[0-9]{3}|\w\w(?:[./]|::)\w|^[A-Z_]{6,}$"
_TROUBLE = regex(
    r"(?i)error|exception|fail|fatal|panic|warn|denied|refused|invalid|cannot|not found"
)


class Wording(NamedTuple):
    words: str
    terms: frozenset[str]
    kind: str
    """`name`, `run` of words, or a `short` query, which counts only as a message of trouble."""


class Wordings:
    def __init__(self, query: Query) -> None:
        self._all, self._wording = list(_wordings(query)), cache(wording)

    @property
    def sought(self) -> list[str]:
        """A few to ask the index for, since a long log that has one is no likely candidate."""
        names = [found.words for found in self._all if found.kind == "name"]
        runs = [found.words for found in self._all if found.kind != "name"]
        return list(dict.fromkeys([*runs[:: len(runs) // _SOUGHT + 1], *names[:_SOUGHT]]))

    def held(self, hit: Hit, weights: Mapping[str, float]) -> set[Wording]:
        return {
            found
            for found in self._all
            if found.terms & weights.keys() <= hit.matches.keys()
            and found.words in self._wording(hit.text)
            and (found.kind != "short" or _may_report(hit, found.words))
        }

    def quoted(self, hit: Hit, weights: Mapping[str, float]) -> Hit:
        """With what it gains for the runs that it holds."""
        return verbatim(hit, (w for w in self.held(hit, weights) if w.kind == "run"), weights)


def verbatim(hit: Hit, held: Iterable[Wording], weights: Mapping[str, float]) -> Hit:
    """Words that stand as they were asked for count in full, however long the text around them."""
    exact = {term: weights[term] for found in held for term in found.terms if term in weights}
    if not exact:
        return hit
    matches = {term: max(score, exact.get(term, 0)) for term, score in hit.matches.items()}
    share = sum(exact.values()) / sum(weights.values())
    return hit._replace(matches=matches).scaled("exact wording", 1 + _VERBATIM_EFFECT * share)


def _may_report(hit: Hit, words: str) -> bool:
    if not hit.turn or hit.turn.is_prose or hit.turn.failed:
        return True
    lines = filter(_TROUBLE.search, hit.text.splitlines())
    return any(words in wording(line) for line in lines)


def _wordings(query: Query) -> Iterator[Wording]:
    typed = query.text.split()
    for word in dict.fromkeys(typed[:_MAX_RUNS]):
        if re.search(_IDENTIFIER, word.strip("\"'`()[],:;?.")):
            yield Wording(wording(word), frozenset(terms(word)), "name")
    telling = [at for at, word in enumerate(typed) if not STOP_TERMS.issuperset(terms(word))]
    ends = zip(telling[:_MAX_RUNS], telling[_RUN - 1 :], strict=False)
    runs = [typed[first : last + 1] for first, last in ends]
    if runs or (len(typed) > 1 and not query.pull_request):
        for text in map(" ".join, [typed, *runs]):
            yield Wording(wording(text), frozenset(terms(text)), "run" if runs else "short")
