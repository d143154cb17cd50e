"""Finds the commit that holds an edit by its lines, since a squash or a rebase keeps no id."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta

from hippo_core.file_history.records import FileCommit
from hippo_core.work import Edit, Work, lines_of

_CLOCK_SKEW = timedelta(seconds=2)
_TELLING_LENGTH = 12
_ENOUGH_SHARE = 0.3
_COMMITS_SEARCHED_AS_TEXT = 12

_Signed = tuple[bool, bytes]
"""Whether a line was added, and the line."""


class CommitFinder:
    """`commits` are one file's, oldest first."""

    def __init__(self, commits: Sequence[FileCommit]) -> None:
        self._commits, self._times = commits, [commit.at + _CLOCK_SKEW for commit in commits]
        self._places = {commit.id: place for place, commit in enumerate(commits)}
        self._having: dict[bool, dict[_Signed, list[int]]] = defaultdict(lambda: defaultdict(list))
        for place, commit in enumerate(commits):
            for line in _signed(commit.removed, commit.added):
                self._having[commit.landed][line].append(place)

    @property
    def latest(self) -> FileCommit | None:
        return max(self._commits, key=lambda commit: (commit.landed, commit.at), default=None)

    def holding(self, edits: Sequence[Edit], work: Work) -> FileCommit | None:
        """The default branch's first commit with much of what the edits came to, or a branch's."""
        lines: set[_Signed] = set()
        for edit in edits:
            for is_added, line in _signed(edit.old, edit.new):
                if (not is_added, line) in lines:
                    lines.remove((not is_added, line))
                else:
                    lines.add((is_added, line))
        # Whoever gives a line another value removes the same line.
        lines = {line for line in lines if line[0]} or lines
        lines = {line for line in lines if len(line[1]) >= _TELLING_LENGTH} or lines
        start = bisect_left(self._times, edits[0].at)
        own = sorted(self._places[id] for id in work.commits if id in self._places)
        after = bisect_left(self._times, edits[-1].at)
        for landed in (True, False):
            place = self._by_lines(lines, start, landed)
            if place is None and (lines or work.landed):
                place = self._by_text(lines, start if lines else after, landed)
            if place is None:
                places = (p for p in own if p >= after and self._commits[p].landed == landed)
                place = next(places, None)
            if place is not None:
                return self._commits[place]
        return None

    def could_be_from(self, commit: FileCommit | None, edit: Edit, line: bytes) -> bool:
        """Whether the line that `commit`, or no commit yet, brought in could be this edit's."""
        if commit and edit.at > commit.at + _CLOCK_SKEW:
            return False
        if len(line) < _TELLING_LENGTH or (commit and not commit.landed):
            return True
        # If the edit's line had landed before, someone has written it once more.
        first = self._first_with((True, line), bisect_left(self._times, edit.at), True)
        return first is None or bool(commit and self._commits[first].at >= commit.at)

    def _first_with(self, line: _Signed, start: int, landed: bool) -> int | None:
        places = self._having[landed].get(line, [])
        at = bisect_left(places, start)
        return places[at] if at < len(places) else None

    def _by_lines(self, lines: set[_Signed], start: int, landed: bool) -> int | None:
        firsts = (self._first_with(line, start, landed) for line in lines)
        votes = Counter(sorted(place for place in firsts if place is not None))
        enough = (place for place, n in votes.most_common(1) if n >= _ENOUGH_SHARE * len(lines))
        return next(enough, None)

    def _by_text(self, lines: set[_Signed], start: int, landed: bool) -> int | None:
        """For lines that were wrapped anew, and edits to a part of a line. No lines fit any."""
        for place in range(start, min(start + _COMMITS_SEARCHED_AS_TEXT, len(self._commits))):
            commit = self._commits[place]
            if commit.landed == landed:
                sides = {True: _joined(commit.added), False: _joined(commit.removed)}
                found = sum(sides[s].count(line) > sides[not s].count(line) for s, line in lines)
                if found * 2 >= len(lines):
                    return place
        return None


def _joined(text: str) -> bytes:
    return b"".join(lines_of(text.encode(errors="replace")))


def _signed(old: str, new: str) -> Iterable[_Signed]:
    before, after = (
        Counter(filter(None, lines_of(t.encode(errors="replace")))) for t in (old, new)
    )
    return [*((True, line) for line in after - before), *((False, line) for line in before - after)]
