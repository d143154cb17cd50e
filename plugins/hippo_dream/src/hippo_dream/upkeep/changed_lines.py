"""What landed commits changed for good, and which of those lines touch a claim."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from attrs import define, field, frozen

from hippo_core.code import Codebase, Landed, Patch
from hippo_core.text import squash
from hippo_dream.upkeep.sections import Claim, words_in
from hippo_recall.search.query import key_terms
from hippo_recall.search.scoring import rarity

_MOST_CHARACTERS = 12_000_000
_LONGEST_LINE = 400
_COMMENT = re.compile(r"\s*(?:#\s|//|/\*|\*\s|--\s)")
# A word on more changed lines than this points at none of them.
_COMMON, _RARE = 150, 6
_CANDIDATES, _NEIGHBOURS = 40, 3
_SHARE_OF_A_CLAIM = 0.3
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]{2,}\b")
_TIMES_MORE_REMOVED = 10


@frozen
class Diff:
    commit: Landed
    path: str
    lines: list[str] = field(eq=False)
    """The first says what became of the file."""
    undone: set[int] = field(eq=False)
    """The lines that a later commit changed again."""

    @classmethod
    def of(cls, commit: Landed, patch: Patch) -> "Diff":
        return cls(commit, patch.path, patch.text.split("\n"), set())


@define(eq=False)
class _Changed:
    diff: Diff
    at: int
    age: int
    """How many commits came after its own."""
    undoes: int | None = None
    """The age of the commit that had done the opposite."""

    @property
    def text(self) -> str:
        return self.diff.lines[self.at]

    @property
    def opens_a_removal(self) -> bool:
        return self.text[0] == "-" and self.diff.lines[self.at - 1][:1] != "-"

    def surroundings(self) -> set[str]:
        """The words on and around it, the name of what it is a part of, and its file's."""
        lines, folders = self.diff.lines, self.diff.path.split("/")
        near = lines[max(1, self.at - _NEIGHBOURS) : self.at + _NEIGHBOURS + 1]
        heading = next((lines[n] for n in range(self.at, 0, -1) if lines[n][:2] == "@@"), "")
        words = {word for text in (*near, heading) for word in words_in(text[1:])}
        return words | {"/".join(folders[n:]) for n in range(len(folders))}

    def is_news_since(self, age: int) -> bool:
        return self.age < age and (self.undoes is None or self.undoes >= age)


class Touch(NamedTuple):
    weight: float
    diff: Diff
    at: int


class ChangedLines:
    def __init__(self, code: Codebase, commits: Sequence[Landed], claims: Sequence[Claim]) -> None:
        """`commits` are the newest first."""
        names = {name for claim in claims for name in claim.names}
        wanted = names | {term for claim in claims for term in claim.terms}
        self._lines = list(_lasting(code, commits)) if wanted else []
        self._names_near = cache(lambda line: names & line.surroundings())
        self._terms = cache(lambda text: frozenset(key_terms(text)))
        holders: dict[str, list[int]] = defaultdict(list)
        for number, line in enumerate(self._lines):
            words = wanted.intersection((*words_in(line.text[1:]), *key_terms(line.text)))
            for word in words | (self._names_near(line) if line.opens_a_removal else set()):
                holders[word].append(number)
        self._holders = {word: own for word, own in holders.items() if len(own) <= _COMMON}
        self._weights = rarity(len(self._lines), {word: len(own) for word, own in holders.items()})
        self._dropped = self._dropped_products(code, claims, holders)
        for term in self._dropped:
            self._holders[term] = holders[term][:_COMMON]
            self._weights[term] = max(self._weights.values())

    def _dropped_products(
        self, code: Codebase, claims: Sequence[Claim], holders: Mapping[str, Sequence[int]]
    ) -> set[str]:
        """The terms of capitalised words, such as a database's name, that the code has given up."""
        words = {word for claim in claims for word in _CAPITALISED.findall(claim.text)}
        fading: dict[str, str] = {}
        for word, term in ((own, first) for own in words for first in key_terms(own)[:1]):
            signs = Counter(self._lines[number].text[0] for number in holders.get(term, ()))
            if signs["-"] > _TIMES_MORE_REMOVED * signs["+"]:
                fading |= dict.fromkeys((word, word.lower(), word.upper()), term)
        alive = {
            fading[word]
            for _, _, text in code.search(sorted(fading))
            if not _COMMENT.match(text)
            for word in fading.keys() & re.findall(r"\w+", text)
        }
        return set(fading.values()) - alive

    def touching(self, claim: Claim, age: int) -> list[Touch]:
        """Among the last `age` commits, the weightiest first."""
        scores: dict[int, float] = defaultdict(float)
        for word in claim.names | claim.terms:
            for number in self._holders.get(word, ()):
                scores[number] += self._weights[word]
        new = (number for number in scores if self._lines[number].is_news_since(age))
        best = sorted(new, key=lambda number: (-round(scores[number], 6), number))[:_CANDIDATES]
        touches = (self._touch(claim, self._lines[number]) for number in best)
        return sorted(filter(None, touches), key=lambda touch: -touch.weight)

    def _touch(self, claim: Claim, line: _Changed) -> Touch | None:
        names = {name for name in claim.names & self._names_near(line) if name in self._holders}
        others = (claim.terms & self._terms(line.text)).difference(*map(self._terms, names))
        is_removed = line.text[0] == "-"
        if not is_removed:
            # A new use of a name seldom makes a claim false.
            is_touched = bool(names) and len(others) >= 2
        elif others & self._dropped:
            is_touched = True
        elif names:
            is_touched = bool(others) or any(len(self._holders[n]) <= _RARE for n in names)
        else:
            has_value = any(term.isdigit() for term in others)
            is_touched = len(others) >= max(3 - has_value, _SHARE_OF_A_CLAIM * len(claim.terms))
        weight = sum(sorted(self._weights.get(word, 1) for word in (*names, *others)))
        return (
            Touch(weight * (1 if is_removed else 0.7), line.diff, line.at) if is_touched else None
        )


def _lasting(code: Codebase, commits: Sequence[Landed]) -> Iterator[_Changed]:
    ages = {commit.id: age for age, commit in enumerate(commits)}
    later: dict[tuple[str, str], _Changed] = {}
    size = 0
    for id, patches in groupby(code.patches(list(ages)), lambda patch: patch.commit):
        diffs = [Diff.of(commits[ages[id]], patch) for patch in patches]
        lines = [
            (diff, at, text[0], squash(text[1:]))
            for diff in diffs
            for at, text in enumerate(diff.lines)
            if text[:1] in ("+", "-") and len(text) <= _LONGEST_LINE
        ]
        signs = Counter(text for _, text in {(sign, text) for _, _, sign, text in lines})
        for diff, at, sign, text in lines:
            # A line that both comes and goes has only moved.
            if not text or signs[text] > 1 or _COMMENT.match(diff.lines[at], 1):
                continue
            newer = later.get((diff.path, text))
            if newer and newer.text[0] != sign:
                newer.undoes = ages[id]
                diff.undone.add(at)
            elif sign == "-" or diff.path in code.files():
                line = later[diff.path, text] = _Changed(diff, at, ages[id])
                yield line
        size += sum(len(text) for _, _, _, text in lines)
        if size > _MOST_CHARACTERS:
            return
