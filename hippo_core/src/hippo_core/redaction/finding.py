"""Runs the rules over a text."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import re2

from hippo_core.redaction.languages import FOREIGN, stand_in
from hippo_core.redaction.rules import RULES
from hippo_core.redaction.syntax import Rule, compiled, options

_LONGEST_VALUE_BYTES = 400
_MARKER = r"\[redacted:[\w-]+\]"


class Span(NamedTuple):
    start: int
    rule: int
    end: int

    @property
    def kind(self) -> str:
        return RULES[self.rule].kind


def spans_in(data: bytes) -> list[Span]:
    """What must be hidden, in order. Spans that overlap count as the first."""
    view = data
    if b"[redacted:" in data:
        # The kind in a marker must not pass for the name of what follows it.
        view = compiled(_MARKER).sub(
            lambda marker: b"[redacted:".ljust(len(marker[0]) - 1, b"x") + b"]", data
        )
    if not (cued := _cues().within(view)):
        return []
    found = set(_spans(view, data, cued))
    if FOREIGN in cued:
        view = compiled(FOREIGN).sub(lambda word: stand_in(word.lastindex, len(word[0])), view)
        found.update(_spans(view, data, _cues().within(view)))
    merged: list[Span] = []
    for span in sorted(found):
        if not merged or span.start >= merged[-1].end:
            merged.append(span)
        elif span.end > merged[-1].end:
            merged[-1] = merged[-1]._replace(end=span.end)
    return merged


def _spans(view: bytes, data: bytes, cued: set[str]) -> Iterator[Span]:
    for cue in cued:
        for number in _cues().rules_to_run(cue, view):
            rule = RULES[number]
            if not rule.also or rule.also in cued:
                yield from (Span(start, number, end) for start, end in _secrets(rule, view, data))


def _secrets(rule: Rule, view: bytes, data: bytes) -> Iterator[tuple[int, int]]:
    for offset, match in _matches(rule, view):
        if rule.values_at:
            lead, spans = match[0], rule.values_at(view, match)
        elif span := _secret_in(match):
            lead, spans = (
                match.string[match.start() : span[0]],
                [(offset + span[0], offset + span[1])],
            )
        else:
            continue
        for start, end in spans:
            before, value = (part.decode(errors="replace") for part in (lead, data[start:end]))
            is_in_marker = data.endswith(b"[redacted:", 0, start) or value.startswith("redacted:")
            if not is_in_marker and rule.is_secret(
                before, value, data[end : end + 2].decode("latin-1")
            ):
                yield start, end


def _matches(rule: Rule, data: bytes) -> Iterator[tuple[int, Any]]:
    """Each match, and where in `data` the text starts that it was found in."""
    if rule.within is None:
        yield from ((0, match) for match in compiled(rule.pattern).finditer(data))
        return
    opens, closes, reach = rule.within
    starts = [opening.end() for opening in compiled(opens).finditer(data)]
    for start, following in pairwise([*starts, len(data)]):
        stretch = data[start : start + reach + _LONGEST_VALUE_BYTES]
        limit = min(reach, following - start)
        closing = compiled(closes).search(stretch, 0, limit)
        for match in compiled(rule.pattern).finditer(stretch):
            if match.start() >= (closing.start() if closing else limit):
                break
            yield start, match


def _secret_in(match: Any) -> tuple[int, int] | None:
    if match.re.groups:
        return match.span(match.lastindex) if match.lastindex else None
    start, end = match.span()
    # The `n` of an escaped line end looks like the first letter of what follows it.
    if match.string[start - 1 : start + 1] in (rb"\n", rb"\r", rb"\t"):
        start += 1
    return start, end


class _Cues:
    """Tells which rules are worth running. For most text, none is."""

    def __init__(self) -> None:
        self.rules: dict[str, list[int]] = {FOREIGN: []}
        for number, rule in enumerate(RULES):
            self.rules.setdefault(rule.cue or rule.pattern, []).append(number)
            if rule.also:
                self.rules.setdefault(rule.also, [])
        # One automaton for all has so many states that building them outlasts a second pass.
        halves = ([cue for cue in self.rules if ("(?i" in cue) == half] for half in (True, False))
        self._sets = [(cues, _set_of(cues)) for cues in halves]
        self._shared: dict[str, Any] = {}

    def within(self, data: bytes) -> set[str]:
        return {cues[number] for cues, built in self._sets for number in built.Match(data) or ()}

    def rules_to_run(self, cue: str, data: bytes) -> list[int]:
        """Where rules share a cue, one more pass tells which of them match at all."""
        if len(numbers := self.rules[cue]) < 2:
            return numbers
        if cue not in self._shared:
            rules = (RULES[number] for number in numbers)
            self._shared[cue] = _set_of(r.within.opens if r.within else r.pattern for r in rules)
        return [numbers[place] for place in self._shared[cue].Match(data) or ()]


def _set_of(patterns: Iterable[str]) -> Any:
    built = re2.Set.SearchSet(options())
    for pattern in patterns:
        built.Add(pattern)
    built.Compile()
    return built


_cues = cache(_Cues)
