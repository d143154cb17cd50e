"""One place in a note where a merge kept too much."""

from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from hippo_core.gate import digest

REPAIR = "repair"
"""The pass that a repair's proposal names."""
_COMPARED_CHARACTERS = 400


class Damage(NamedTuple):
    what: str
    sides: tuple[Sequence[int], Sequence[int]]
    """The lines of each, counted from 0."""
    mended: tuple[list[str], list[str]]
    """The note's lines if the first side is kept, and if the second is."""
    may_be_meant: bool = False
    """Whether a person may keep both sides."""
    certain: bool = True
    """What is not certain is only a warning, and stops no dream."""

    @property
    def line(self) -> int:
        return self.sides[1][0] + 1

    @property
    def needs_choice(self) -> bool:
        return self.mended[0] != self.mended[1]

    def __str__(self) -> str:
        spans = [_line_numbers(side) for side in self.sides if side]
        return f"{self.what} (lines {' and '.join(spans)})"

    def mark(self, rows: Sequence[str]) -> str:
        """Stands for the two sides in the record of a person who kept both."""
        texts = sorted(rows[at].strip() for side in self.sides for at in side)
        return (digest("\n".join(texts)) or "")[:12]


def _line_numbers(side: Sequence[int]) -> str:
    return f"{side[0] + 1}-{side[-1] + 1}" if len(side) > 1 else f"{side[0] + 1}"


def either(what: str, rows: Sequence[str], one: range, other: range) -> Damage:
    """Damage that dropping one of the two ranges mends."""
    first, second = sorted((one, other), key=lambda side: side.start)
    keep_first, keep_second = without(rows, second), without(rows, first)
    same = [rows[at].strip() for at in first] == [rows[at].strip() for at in second]
    return Damage(what, (first, second), (keep_first, keep_first if same else keep_second))


def without(rows: Sequence[str], dropped: Collection[int]) -> list[str]:
    return [row for at, row in enumerate(rows) if at not in dropped]


def alike(one: str, other: str) -> bool:
    one, other = one[:_COMPARED_CHARACTERS], other[:_COMPARED_CHARACTERS]
    return SequenceMatcher(None, one, other).ratio() >= 0.6
