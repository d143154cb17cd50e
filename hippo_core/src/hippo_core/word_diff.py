"""Finds the words in which two versions of a passage differ."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

# Scripts without spaces are compared letter by letter.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W{_UNSPACED}]"
_TOKEN = re.compile(rf"{_LETTER}+(?:[-.']{_LETTER}+)*|\s+|.")
_MAX_TOKENS = 4000
_LEAST_KEPT = 0.4
_CHANCE_CHARACTERS = 3


class Span(NamedTuple):
    text: str
    is_changed: bool


class Step(NamedTuple):
    """A stretch of both versions. One that is not changed may still be spaced differently."""

    old: str
    new: str
    is_changed: bool


def word_steps(old: str, new: str) -> list[Step]:
    """None is marked as changed where the versions share too little for marks to help."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    unmarked = [Step(old, new, False)]
    if not before or not after or max(len(before), len(after)) > _MAX_TOKENS:
        return unmarked
    matcher = SequenceMatcher(
        str.isspace, _spaced_alike(before), _spaced_alike(after), autojunk=False
    )
    steps: list[Step] = []
    for action, a, b, c, d in matcher.get_opcodes():
        step = Step("".join(before[a:b]), "".join(after[c:d]), action != "equal")
        if step.is_changed and len(steps) > 1 and _is_shared_by_chance(steps[-1]):
            gap, earlier = steps.pop(), steps.pop()
            step = Step(earlier.old + gap.old + step.old, earlier.new + gap.new + step.new, True)
        steps.append(step)
    kept = sum(len(step.old) for step in steps if not step.is_changed)
    return steps if kept >= _LEAST_KEPT * min(len(old), len(new)) else unmarked


def _spaced_alike(tokens: list[str]) -> list[str]:
    return [" " if token.isspace() else token for token in tokens]


def _is_shared_by_chance(gap: Step) -> bool:
    """A space or a small word between two changes would cut one phrase into confetti."""
    return len(gap.old.strip()) <= _CHANCE_CHARACTERS and "\n" not in gap.old + gap.new


def marked_lines(old: str, new: str) -> tuple[list[list[Span]], list[list[Span]]]:
    """The lines of each version. Words that only moved to another line are not marked."""
    steps = word_steps(old, new)
    return (
        _lines(Span(step.old, step.is_changed) for step in steps),
        _lines(Span(step.new, step.is_changed) for step in steps),
    )


def _lines(spans: Iterable[Span]) -> list[list[Span]]:
    lines: list[list[Span]] = [[]]
    for text, is_changed in spans:
        for number, part in enumerate(text.split("\n")):
            if number:
                lines.append([])
            if part:
                lines[-1].append(Span(part, is_changed))
    return [_unless_whole(line) for line in (lines if lines[-1] else lines[:-1])]


def _unless_whole(line: list[Span]) -> list[Span]:
    """A line that comes or goes whole says so by its sign."""
    if any(text.strip() and not is_changed for text, is_changed in line):
        return line
    return [Span(text, False) for text, _ in line]
