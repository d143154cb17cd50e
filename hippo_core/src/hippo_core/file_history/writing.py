"""Tells whether an edit wrote a given line, however the line has been laid out since."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate, takewhile
from operator import eq

from hippo_core.code import redacted_lines
from hippo_core.work import Edit, lines_of

_REACH = 200
_DISTINCTIVE_LENGTH = 20
_SURE_SIDE = 8
_SHORTEST_PART = 4
_SURROUNDING_LINES = 30


def with_known_text(edits: Iterable[Edit]) -> Iterator[Edit]:
    """Where a session writes a whole file once more, what it had written before is not new."""
    known: list[str] = []
    for edit in edits:
        yield edit._replace(old="\n".join(known)) if edit.whole and known else edit
        if edit.whole or edit.deleted:
            known.clear()
        known.append(edit.new)


class Line:
    """A line among its neighbours, all without layout, and redacted as transcripts are."""

    def __init__(self, text: str, number: int) -> None:
        first = max(number - 1 - _SURROUNDING_LINES, 0)
        near = _bare(
            "\n".join(redacted_lines(text.split("\n")[first : number + _SURROUNDING_LINES]))
        )
        at, every = number - 1 - first, _bare(text)
        self.bare = near[at]
        self._before, self._after = b"".join(near[:at])[-_REACH:], b"".join(near[at + 1 :])[:_REACH]
        self._is_unique = every.count(every[number - 1]) == 1

    def fit(self, edit: Edit) -> int:
        """0 if the edit did not write it. More for one that is surer to have."""
        if not self.bare:
            return 0
        old, new = _bare(edit.old), _bare(edit.new)
        if contexts := list(self._contexts(old, new)):
            # Only the lines around it tell one of several alike.
            return 2 if self._is_unique else 2 + max(contexts)
        return int(self._is_changed_in_part(old, new))

    def _contexts(self, old: list[bytes], new: list[bytes]) -> Iterator[int]:
        """For each place where the edit adds the line, how much around it is as in the file."""
        line, text = self.bare, b"".join(new)
        if text.count(line) <= b"".join(old).count(line) and new.count(line) <= old.count(line):
            return
        ends = list(accumulate(map(len, new)))
        edges = {0, *ends}
        blocks = SequenceMatcher(None, old, new).get_matching_blocks()
        kept = {row for _, first, size in blocks for row in range(first, first + size)}
        start = -1
        while (start := text.find(line, start + 1)) >= 0:
            end = start + len(line)
            before = _shared(text[max(start - _REACH, 0) : start][::-1], self._before[::-1])
            after = _shared(text[end : end + _REACH], self._after)
            is_whole = (start in edges or before >= min(_SURE_SIDE, start)) and (
                end in edges or after >= min(_SURE_SIDE, len(text) - end)
            )
            is_told = len(line) + before + after >= _DISTINCTIVE_LENGTH or (
                self._is_unique and start in edges and end in edges
            )
            rows = range(bisect_right(ends, start), bisect_right(ends, end - 1) + 1)
            if is_whole and is_told and not kept.issuperset(rows):
                yield before + after

    def _is_changed_in_part(self, old: list[bytes], new: list[bytes]) -> bool:
        """An edit may begin or end within a line, or name just a word of it."""
        line = self.bare
        if not (any(old) and any(new)) or line in old:
            return False
        if len(new) == 1:
            is_gone = not any(part in line.replace(new[0], b"\n") for part in old if part)
            return new != old and len(new[0]) >= _SHORTEST_PART and new[0] in line and is_gone
        opens = line.endswith(new[0]) and _shared(b"".join(new[1:]), self._after) >= _SURE_SIDE
        closes = line.startswith(new[-1]) and (
            _shared(b"".join(new[:-1])[::-1], self._before[::-1]) >= _SURE_SIDE
        )
        return any(
            fits and len(part) >= _SHORTEST_PART and part not in old
            for fits, part in ((opens, new[0]), (closes, new[-1]))
        )


def _bare(text: str) -> list[bytes]:
    return lines_of(text.encode(errors="replace"))


def _shared(one: bytes, other: bytes) -> int:
    return sum(takewhile(bool, map(eq, one, other)))
