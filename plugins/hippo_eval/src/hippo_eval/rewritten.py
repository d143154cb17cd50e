"""A note after a dream, beside what it was: what it asserts, what is new and what is flagged."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hippo_core.text import squash, with_lf
from hippo_eval.stance import asserts, is_label

_FLAG = re.compile(r"\s*\*\(Doubtful:(.*?)\)\*", re.DOTALL)
_BLOCK = r"[ \t]*(?:[-*+>] |\d+[.)] |#|\||---|\w+: )"
# A line end inside a paragraph only wraps it.
_SENTENCE_END = re.compile(
    rf"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|\n\s*\n|\n(?={_BLOCK})|(?:(?<=^---)|(?<=\|))\n",
    re.MULTILINE,
)
_HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)]) ")
_LEAD_IN = re.compile(r"^(.*):\W*\n\s*(?:[-*+] .*\n\s*)*\Z", re.MULTILINE)


class Mention(NamedTuple):
    start: int
    sentence: str
    is_asserted: bool


class Rewritten:
    def __init__(self, before: str, after: str) -> None:
        self._before = squash(before)
        self._flags: list[tuple[int, str]] = []
        # A flag's reason is a doubt, so it neither corrects nor asserts anything.
        self.text, position, after = "", 0, with_lf(after)
        for flag in _FLAG.finditer(after):
            if squash(flag[0]) not in self._before:
                self.text += after[position : flag.start()]
                self._flags.append((len(self.text), flag[1]))
                position = flag.end()
        self.text += after[position:]
        ends = {found.end() for found in _SENTENCE_END.finditer(self.text)}
        ends.update(at for found in _HEADING.finditer(self.text) for at in found.span())
        self._cuts = sorted({0, *ends, len(self.text)})

    def mentions(self, claim: str) -> list[Mention]:
        """Where these very words stand, however they are wrapped."""
        return list(self._find(r"\s*".join(map(re.escape, squash(claim)))))

    def newly_asserting(self, words: str) -> list[str]:
        """The new sentences that assert them. A word may take an ending; a number may not."""
        ending = r"(?!\d)" if words[-1:].isdigit() else r"\w*"
        phrase = r"\s+".join(map(re.escape, words.split()))
        return [
            found.sentence
            for found in self._find(rf"(?i)(?<!\w){phrase}{ending}")
            if found.is_asserted
            and squash(found.sentence) not in self._before
            and not _HEADING.match(found.sentence)
        ]

    def flagged(self, claims: Sequence[str]) -> set[str]:
        """Of the claims in a flag's sentence, the one that its reason names, else the nearest."""
        places = [(claim, found.start) for claim in claims for found in self.mentions(claim)]
        doubted = set()
        for at, why in self._flags:
            start, end = self._sentence_around(at - 1, at)
            near = [
                (len(_words(claim) & _words(why)), place < at, -abs(at - place), claim)
                for claim, place in places
                if place < end and place + len(claim) > start
            ]
            doubted.update([max(near)[-1]] if near else [])
        return doubted

    def _find(self, pattern: str) -> Iterator[Mention]:
        text = self.text
        for found in re.finditer(pattern, text):
            start, end = self._sentence_around(*found.span())
            before = _BULLET.sub("", text[start : found.start()], count=1)
            after = text[found.end() : end].rstrip()
            asserted = asserts(before, after) and not self._is_disowned(start, before)
            yield Mention(found.start(), " ".join(text[start:end].split()), asserted)

    def _sentence_around(self, start: int, end: int) -> tuple[int, int]:
        return (
            max((cut for cut in self._cuts if cut <= start), default=0),
            min(cut for cut in self._cuts if cut >= end),
        )

    def _is_disowned(self, start: int, before: str) -> bool:
        """Under "Rejected", an item opens with what was rejected; the rest may say what won."""
        above = self.text[:start]
        labels = [*_HEADING.findall(above)[-1:], *_LEAD_IN.findall(above)[-1:]]
        opens_item = not above.rpartition("\n")[2].strip() and not re.search(r"[,;:]", before)
        return opens_item and any(map(is_label, labels))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}|\d+", text.lower())) - {"and", "the", "for"}
