"""A conflict that git marked in a note and nobody resolved."""

import re
from collections.abc import Iterator, Sequence

from hippo_core.notes import lines
from hippo_dream.merges.damage import Damage

_MARKER = re.compile(r"\ufeff?(?:([<|>])\1{6,} .*|={7,}\r?)$")


def marked_conflicts(rows: Sequence[str]) -> Iterator[Damage]:
    quoted = [code for _, code in lines("\n".join(rows))]
    marks: dict[str, int] = {}
    for at, found in enumerate(map(_MARKER.match, rows)):
        kind = found and (found[1] or "=")
        if kind == "<":
            marks = {} if quoted[at] else {kind: at}
        elif kind == ">" and "=" in marks:
            yield _conflict(rows, marks, at)
            marks = {}
        elif kind and marks:
            marks.setdefault(kind, at)


def _conflict(rows: Sequence[str], marks: dict[str, int], end: int) -> Damage:
    start, middle = marks["<"], marks["="]
    sides = range(start + 1, marks.get("|", middle)), range(middle + 1, end)
    first, second = ([*rows[:start], *rows[s.start : s.stop], *rows[end + 1 :]] for s in sides)
    # With its closing marker, the second side has a line even where it deleted the text.
    shown = sides[0], sides[1] or range(end, end + 1)
    return Damage("a merge conflict is not resolved", shown, (first, second))
