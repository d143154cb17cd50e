"""A text that thousands of changes are looked for in, without reading all of it for each."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from functools import cached_property
from itertools import accumulate

from hippo_core.gate import flags, renaming, splicing

Place = tuple[int, int]
_WORD = re.compile(r"\w+")


class Searched:
    def __init__(self, text: str) -> None:
        self.text = text
        self._found: dict[str, list[Place]] = {}
        self._names: dict[tuple[str, str], list[Place]] = {}

    def occurrences(self, wanted: str) -> list[Place]:
        """As `splicing.occurrences`, but only the lines with its rarest word are read."""
        if wanted not in self._found:
            self._found[wanted] = self._search(wanted)
        return self._found[wanted]

    def names(self, name: str, new_name: str) -> list[Place]:
        if (name, new_name) not in self._names:
            is_there = name in self.text
            self._names[name, new_name] = (
                renaming.places(self.text, name, new_name) if is_there else []
            )
        return self._names[name, new_name]

    def with_marks(self, lesson: str) -> str:
        """The lesson's lines as the text has them, if they differ in nothing but marks."""
        wanted = flags.without_marks(lesson).split("\n")
        lines, bare, rows = self._unmarked
        rarest = min(range(len(wanted)), key=lambda at: len(rows.get(wanted[at], ())))
        starts = (row - rarest for row in rows.get(wanted[rarest], ()) if row >= rarest)
        first = next((at for at in starts if bare[at : at + len(wanted)] == wanted), None)
        return lesson if first is None else "\n".join(lines[first : first + len(wanted)])

    def line_at(self, position: int) -> int:
        """Counted from 1."""
        return bisect_right(self._line_starts, position)

    @cached_property
    def lines(self) -> list[str]:
        """Each without the white space around it."""
        return [line.strip() for line in self.text.split("\n")]

    @cached_property
    def unique_lines(self) -> dict[str, int]:
        """The number of each line that stands only once."""
        times = Counter(self.lines)
        return {line: n for n, line in enumerate(self.lines, 1) if line and times[line] == 1}

    def _search(self, wanted: str) -> list[Place]:
        # The first and the last word may be parts of longer ones.
        whole = [w for w in _WORD.finditer(wanted) if w.start() and w.end() < len(wanted)]
        if not whole:
            return splicing.occurrences(self.text, wanted)
        word = min(whole, key=lambda word: len(self._words.get(word[0], ())))
        places = self._words.get(word[0], ())
        if not (self._has_cr and "\n" in wanted):
            starts = (at - word.start() for at in places if at >= word.start())
            return [(s, s + len(wanted)) for s in starts if self.text.startswith(wanted, s)]
        reach = len(wanted) + wanted.count("\n") + 1
        windows = ((max(at - reach, 0), at + reach) for at in places)
        return sorted({p for w in windows for p in splicing.occurrences(self.text, wanted, *w)})

    @cached_property
    def _has_cr(self) -> bool:
        return "\r" in self.text

    @cached_property
    def _words(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for word in _WORD.finditer(self.text):
            places[word[0]].append(word.start())
        return places

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))

    @cached_property
    def _unmarked(self) -> tuple[list[str], list[str], dict[str, list[int]]]:
        """If any line has a mark: the lines, each without its marks, and where that stands."""
        has_marks = flags.without_marks(self.text) != self.text
        lines = splicing.plain(self.text).split("\n") if has_marks else []
        bare, rows = list(map(flags.without_marks, lines)), defaultdict(list)
        for row, line in enumerate(bare):
            rows[line].append(row)
        return lines, bare, rows
