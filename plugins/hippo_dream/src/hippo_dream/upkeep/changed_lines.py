"""What landed commits changed for good, and which of those lines touch a claim."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from attrs import define

from hippo_core.code import Codebase, Landed, Patch
from hippo_core.text import squash
from hippo_dream.upkeep.sections import Claim, words_in
from hippo_recall.search.query import key_terms
from hippo_recall.search.scoring import rarity

_MOST_CHARACTERS = 12_000_000
_LONGEST_LINE = 400
# A word on more changed lines than this points at none of them.
_COMMON = 150
_CANDIDATES, _NEIGHBOURS = 40, 3
_SHARE_OF_A_CLAIM = 0.4


@define(eq=False)
class Diff:
    commit: Landed
    path: str
    lines: list[str]
    """The first says what became of the file."""
    undone: set[int]
    """The lines that a later commit changed again."""

    @classmethod
    def of(cls, commit: Landed, patch: Patch) -> "Diff":
        return cls(commit, patch.path, patch.text.split("\n"), set())


@define
class _Changed:
    diff: Diff
    at: int
    age: int
    """How many commits came after its own."""
    undoes: int | None = None
    """The age of the commit that had done the opposite."""

    def is_news_since(self, age: int) -> bool:
        return self.age < age and (self.undoes is None or self.undoes >= age)


class Touch(NamedTuple):
    weight: float
    diff: Diff
    at: int


class ChangedLines:
    def __init__(self, code: Codebase, commits: Sequence[Landed], claims: Iterable[Claim]) -> None:
        """`commits` are the newest first."""
        wanted = {word for claim in claims for word in (*claim.names, *claim.terms)}
        self._lines = list(_lasting(code, commits)) if wanted else []
        holders: dict[str, list[int]] = defaultdict(list)
        for number, line in enumerate(self._lines):
            text = line.diff.lines[line.at]
            for word in wanted.intersection((*words_in(text[1:]), *key_terms(text))):
                holders[word].append(number)
        self._holders = {word: own for word, own in holders.items() if len(own) <= _COMMON}
        self._weights = rarity(len(self._lines), {word: len(own) for word, own in holders.items()})

    def touching(self, claim: Claim, age: int) -> list[Touch]:
        """Among the last `age` commits, the weightiest first."""
        scores: dict[int, float] = defaultdict(float)
        for word in (*claim.names, *claim.terms):
            for number in self._holders.get(word, ()):
                scores[number] += self._weights[word]
        new = (number for number in scores if self._lines[number].is_news_since(age))
        best = sorted(new, key=lambda number: (-scores[number], number))[:_CANDIDATES]
        touches = (self._touch(claim, self._lines[number]) for number in best)
        return sorted(filter(None, touches), key=lambda touch: -touch.weight)

    def _touch(self, claim: Claim, line: _Changed) -> Touch | None:
        diff, text = line.diff, line.diff.lines[line.at]
        near = diff.lines[max(1, line.at - _NEIGHBOURS) : line.at + _NEIGHBOURS + 1]
        named = claim.names & words_in(text[1:]) & self._holders.keys()
        beside = claim.names.intersection(word for other in near for word in words_in(other[1:]))
        beside |= {name for name in claim.names if f"/{diff.path}".endswith(f"/{name}")}
        others = claim.terms.intersection(key_terms(text)) - {*key_terms(" ".join(named | beside))}
        is_removed = text[0] == "-"
        if not _is_touched(claim, bool(named), bool(beside), others, is_removed=is_removed):
            return None
        weight = sum(self._weights.get(word, 1) for word in (*named, *beside, *others))
        return Touch(weight * (1 if is_removed else 0.7), diff, line.at)


def _is_touched(
    claim: Claim, is_named: bool, is_beside: bool, others: Collection[str], *, is_removed: bool
) -> bool:
    """A new use of a name seldom makes a claim false, so an added line must say more of it."""
    if not is_removed:
        return is_beside and len(others) >= 2
    if is_named or (is_beside and others):
        return True
    has_value = any(term.isdigit() for term in others)
    return len(others) >= (2 if has_value else max(3, _SHARE_OF_A_CLAIM * len(claim.terms)))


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
            if not text or signs[text] > 1:  # It only moved.
                continue
            newer = later.get((diff.path, text))
            if newer and newer.diff.lines[newer.at][0] != sign:
                newer.undoes = ages[id]
                diff.undone.add(at)
            elif sign == "+" and diff.path not in code.files():
                diff.undone.add(at)
            else:
                line = later[diff.path, text] = _Changed(diff, at, ages[id])
                yield line
        size += sum(len(text) for _, _, _, text in lines)
        if size > _MOST_CHARACTERS:
            return
