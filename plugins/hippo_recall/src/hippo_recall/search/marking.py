"""Where a query's words stand in a text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from math import fsum
from typing import NamedTuple

from hippo_core.letters import WORD
from hippo_core.terms import is_unspaced, terms
from hippo_recall.search.forms import NO_FORMS, Forms, terms_in
from hippo_recall.search.pull_requests import PullRequest
from hippo_recall.search.query import Query

Span = tuple[int, int]

_MAX_MATCHES = 500
_MAX_TYPED, _LONGEST_TYPED = 12, 300
_NAME = r"\w[-/.:+#_]+\w|\w[+#]|^--?\w|[a-z][A-Z]"
_PART = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+"
_BEFORE_A_PULL = r"(?:\b(?:pulls?|merge_requests|pull-?requests?)/|\b[pm]r ?[#!]?|[#!])"


class Typed(NamedTuple):
    """A part of the query that means most where it stands whole: a name, a flag or a phrase."""

    pattern: str
    terms: frozenset[str]
    is_one_thing: bool = True
    """Beside it, its separate words are noise: the `go` of `fetch.go`."""


class Match(NamedTuple):
    start: int
    end: int
    terms: set[str]
    typed: Typed | None = None


class Marker(NamedTuple):
    weights: Mapping[str, float]
    forms: Forms = NO_FORMS
    query: Query | None = None

    def spans(self, text: str) -> list[Span]:
        return self.spans_of(self.matches(text))

    def matches(self, text: str) -> list[Match]:
        """In order. They may overlap."""
        found, query = list(islice(self._words(text), _MAX_MATCHES)), self.query
        for typed in _typed(query.text, query.phrases, query.pull_request) if query else ():
            held = self.weights.keys() & typed.terms
            places = islice(re.finditer(typed.pattern, text, re.IGNORECASE), _MAX_MATCHES)
            found += [Match(*place.span(), held, typed) for place in places]
        return sorted(found, key=lambda match: match.start)

    def worth(self, matches: Sequence[Match]) -> float:
        """Each term counts once, and once more for each typed part that has it."""
        held = {(term, None) for match in matches for term in match.terms}
        whole = {(term, match.typed) for match in matches for term in match.terms}
        return fsum(self.weights[term] for term, _ in held | whole)

    def spans_of(self, matches: Sequence[Match]) -> list[Span]:
        """What to mark of matches that are shown together. None overlap."""
        noise = set(self.query.period_terms if self.query else ())
        noise.update(t for m in matches if m.typed and m.typed.is_one_thing for t in m.terms)
        telling = [m for m in matches if m.typed or not m.terms <= noise] or matches
        spans: list[Span] = []
        for start, end, *_ in telling:
            if spans and start <= spans[-1][1]:
                spans[-1] = spans[-1][0], max(end, spans[-1][1])
            else:
                spans.append((start, end))
        return spans

    def _words(self, text: str) -> Iterator[Match]:
        # Most of a long text matches nothing, and stretches are quicker to rule out than words.
        for stretch in re.finditer(r"(?s).{1,300}\S*", text):
            if not self.forms and self.weights.keys().isdisjoint(terms(stretch[0])):
                continue
            for word in re.finditer(WORD, stretch[0]):
                own = terms_in(word[0], self.forms) if self.forms else _terms_of(word[0])
                if not own.isdisjoint(self.weights):
                    held = self.weights.keys() & own
                    yield from _within(word[0], stretch.start() + word.start(), held)


@lru_cache(maxsize=20_000)
def _terms_of(word: str) -> frozenset[str]:
    return frozenset(terms(word))


def _within(word: str, start: int, held: set[str]) -> list[Match]:
    """The word, or of an identifier only the parts that match."""
    if any(map(is_unspaced, word)):
        # A whole sentence of such a script is one run of letters, so mark the terms themselves.
        places = sorted((max(word.lower().find(term), 0), term) for term in held)
        return [Match(start + at, start + at + len(term), {term}) for at, term in places]
    for pattern in (_PART, r"[^_]+") if word.isascii() and len(_terms_of(word)) > 1 else ():
        parts = [
            Match(start + part.start(), start + part.end(), own)
            for part in re.finditer(pattern, word)
            if (own := held.intersection(terms(part[0])))
        ]
        if held == {term for part in parts for term in part.terms}:
            return parts
    return [Match(start, start + len(word), held)]


@lru_cache(maxsize=8)
def _typed(text: str, phrases: tuple[str, ...], pull: PullRequest | None) -> list[Typed]:
    words = (word.strip("\"'“”`()[]{},;:!?").rstrip(".") for word in text.split())
    found = [
        Typed(_alone(re.escape(word)), frozenset(terms(word)))
        for word in dict.fromkeys(words)
        if len(word) <= _LONGEST_TYPED and re.search(_NAME, word)
    ][:_MAX_TYPED]
    found += [_in_a_row(phrase, is_one_thing=True) for phrase in phrases[:_MAX_TYPED]]
    if pull:
        found.append(Typed(rf"{_BEFORE_A_PULL}{pull.number}\b", frozenset([pull.number, "pr"])))
    elif text.split()[1:] and terms(text) and len(text) <= _LONGEST_TYPED:
        found.append(_in_a_row(text, is_one_thing=False))
        # A command's punctuation tells it from its relatives: `go test ./...`.
        spelt = r"\s+".join(map(re.escape, text.split()))
        found.append(Typed(_alone(spelt), frozenset(terms(text)), is_one_thing=False))
    return found


def _in_a_row(text: str, *, is_one_thing: bool) -> Typed:
    pattern = r"[\W_]{1,8}".join(re.findall(r"[^\W_]+", text))
    return Typed(_alone(pattern), frozenset(terms(text)), is_one_thing)


def _alone(pattern: str) -> str:
    return rf"(?<![^\W_]){pattern}(?![^\W_])"
