"""What a session wrote, how much of it the default branch has taken, and the verdict on that."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from heapq import nsmallest
from typing import Any
from zlib import crc32

from hippo_core.work import Edit
from hippo_git.landing.fingerprints import FILE
from hippo_git.landing.net_changes import net_changes

DISTINCTIVE_LENGTH = 20
"""Without white space, quotes and the like. Anyone might write a shorter line."""
LANDED_SHARE = 0.2
"""People rework what an agent wrote, so that is far less than all."""
ENOUGH_LINES = 3
_SAMPLE_SIZE = 24
_SAMPLED_LENGTH = 6
_WORD = re.compile(rb"[\w\x80-\xff]")


class Share:
    """Fingerprints that tell something, and those of them that have landed."""

    def __init__(self, telling: Iterable[int] = (), landed: Iterable[int] = ()) -> None:
        self.telling, self.landed = set(telling), set(landed)


class FileTally:
    """Short lines, moved lines and removals tell only in their own file."""

    def __init__(
        self,
        added: Iterable[int] = (),
        removed: Iterable[int] = (),
        landed: Iterable[int] = (),
        had: Iterable[int] = (),
    ) -> None:
        self.added, self.removed, self.landed = set(added), set(removed), set(landed)
        self.had = set(had)
        """Those of either kind that the file had on the default branch before the session."""

    @property
    def telling(self) -> set[int]:
        return self.landed | (self.added - self.had) | (self.removed & self.had)


class Tally:
    def __init__(self, start: float, *, merged: bool = False) -> None:
        self.start = start
        self.merged = merged
        """One of its commits is on the default branch, so nothing need be counted."""
        self.lines = Share()
        """The distinctive ones, which count in any file."""
        self.files: dict[str, FileTally] = {}
        self.subjects, self.pulls = Share(), Share()
        """Of its commits and the pull requests that it opened, as a message would name them."""
        self.sample: dict[str, dict[str, bool]] = {}
        """By file, a few of its lines as text, and whether a commit has added each."""
        self.touched = False
        """Whether any of its files has changed on the default branch since."""
        self.blind = False
        """Whether such a change could not be read."""
        self._written: dict[str, list[bytes]] = {}

    @classmethod
    def of(
        cls, start: float, edits: Iterable[Edit], subjects: Iterable[int], pulls: Iterable[int]
    ) -> Tally:
        tally = cls(start)
        tally.subjects, tally.pulls = Share(subjects), Share(pulls)
        for path, net in net_changes(edits).items():
            if net.is_undone:
                continue
            added = tally._written[path] = list(filter(_WORD.search, net.added))
            removed = filter(_WORD.search, net.removed)
            file = tally.files[path] = FileTally(map(crc32, added), map(crc32, removed))
            if net.deleted or net.moved_here:
                (file.removed if net.deleted else file.added).add(FILE)
            tally.lines.telling.update(crc32(x) for x in added if len(x) >= DISTINCTIVE_LENGTH)
        return tally

    @property
    def size(self) -> int:
        return sum(len(file.added) + len(file.removed) for file in self.files.values())

    def draw_sample(self) -> None:
        """Once it is known which lines are the session's own. Only the first call has an effect."""
        own = self.lines.telling
        candidates = (
            (number, path, line)
            for path, lines in self._written.items()
            for number, line in zip(map(crc32, lines), lines, strict=True)
            if len(line) >= _SAMPLED_LENGTH and number not in self.files[path].had
            if number in own or len(own) < ENOUGH_LINES
        )
        for _, path, line in nsmallest(_SAMPLE_SIZE, candidates):
            self.sample.setdefault(path, {})[line.decode(errors="replace")] = False
        self._written = {}

    def verdict(self) -> bool | None:
        # A subject such as "Address the review comments" recurs, so it takes the files too.
        is_named = self.subjects.landed and (self.touched or self.blind or not self.files)
        if self.merged or self.pulls.landed or is_named or self._has_landed():
            return True
        if self.blind or not self.files:
            return None
        return False if not self.touched or any(f.telling for f in self.files.values()) else None

    def _has_landed(self) -> bool:
        own, files = self.lines.telling, self.files.values()
        is_small = len(own) < ENOUGH_LINES
        # One line among several may be chance.
        if len(self.lines.landed) >= max(LANDED_SHARE * len(own), 1 if is_small else 2):
            return True
        # A fix may land while the long plan or script that was written beside it does not.
        for file in files:
            here = file.added & own
            if len(here) >= ENOUGH_LINES and len(here & file.landed) * 2 > len(here):
                return True
        found = [is_found for lines in self.sample.values() for is_found in lines.values()]
        if sum(found) * 2 > len(found):
            return True
        landed = sum(len(file.landed) for file in files)
        telling = sum(len(file.telling) for file in files)
        # Whoever gives a line another value removes the same line.
        is_own = any(file.landed & file.added for file in files) or landed * 2 > telling
        return is_small and is_own and landed * 2 >= telling

    def plain(self) -> list[Any]:
        files = {
            path: [list(part) for part in (file.added, file.removed, file.landed, file.had)]
            for path, file in self.files.items()
        }
        shares = [
            [list(s.telling), list(s.landed)] for s in (self.lines, self.subjects, self.pulls)
        ]
        return [self.start, shares, files, self.sample, self.touched, self.blind]

    @classmethod
    def from_plain(cls, values: Sequence[Any]) -> Tally:
        start, shares, files, sample, touched, blind = values
        tally = cls(start)
        tally.lines, tally.subjects, tally.pulls = (Share(*share) for share in shares)
        tally.files = {path: FileTally(*parts) for path, parts in files.items()}
        tally.sample, tally.touched, tally.blind = sample, touched, blind
        return tally
