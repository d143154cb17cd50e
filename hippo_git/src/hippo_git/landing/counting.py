"""Looks for what sessions wrote in the default branch's changes."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from hippo_core.work import lines_of
from hippo_git.landing.changes import ANY_FILE, changes_of
from hippo_git.landing.history import MESSAGE, Fingerprinted, History
from hippo_git.landing.program import Git
from hippo_git.landing.tally import Tally

_SEARCHED_COMMITS = 12
"""How many of a file's commits after a session are searched as text in one run."""


class _Times:
    """When the fingerprints that are wanted came first and last."""

    def __init__(self) -> None:
        self.wanted: set[int] = set()
        self.first: dict[int, int] = {}
        self.last: dict[int, int] = {}

    def take(self, fingerprints: Iterable[int], time: int) -> None:
        for found in self.wanted.intersection(fingerprints):
            if time < self.first.setdefault(found, time):
                self.first[found] = time
            if time > self.last.setdefault(found, time):
                self.last[found] = time

    def before(self, fingerprints: set[int], start: float) -> set[int]:
        return {found for found in fingerprints if self.first.get(found, start) < start}

    def since(self, fingerprints: set[int], start: float) -> set[int]:
        return {found for found in fingerprints if self.last.get(found, -1) >= start}


class _Findings:
    """What one pass over the changes finds of all that some sessions wrote."""

    def __init__(self, tallies: Iterable[Tally]) -> None:
        self._anywhere, self._messages = _Times(), _Times()
        self._added: dict[str, _Times] = defaultdict(_Times)
        self._removed: dict[str, _Times] = defaultdict(_Times)
        self._commits: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self._unreadable: dict[str, int] = defaultdict(lambda: -1)
        for tally in tallies:
            self._anywhere.wanted.update(tally.lines.telling)
            self._messages.wanted.update(tally.subjects.telling, tally.pulls.telling)
            for path, file in tally.files.items():
                self._added[path].wanted.update(file.added, file.removed)
                self._removed[path].wanted.update(file.removed)

    def read(self, changes: Iterable[Fingerprinted]) -> None:
        for commit, time, path, added, removed in changes:
            if added is None:
                self._unreadable[path] = max(time, self._unreadable[path])
            (self._messages if path == MESSAGE else self._anywhere).take(added or (), time)
            if path in self._added:
                self._commits[path].append((time, commit))
                self._added[path].take(added or (), time)
                self._removed[path].take(removed, time)
        for commits in self._commits.values():
            commits.sort()

    def add_to(self, tally: Tally) -> None:
        start = tally.start
        for share in (tally.lines, tally.subjects, tally.pulls):
            times = self._anywhere if share is tally.lines else self._messages
            share.telling -= times.before(share.telling, start)
            share.landed = (share.landed & share.telling) | times.since(share.telling, start)
        for path, file in () if tally.verdict() else tally.files.items():
            file.had |= self._added[path].before(file.added | file.removed, start)
            file.landed |= self._added[path].since(file.added, start)
            file.landed |= self._removed[path].since(file.removed, start)
            tally.touched |= bool(self.first_commits(path, start))
            tally.blind |= max(self._unreadable[path], self._unreadable[ANY_FILE]) >= start

    def first_commits(self, path: str, start: float) -> list[str]:
        at = bisect_left(self._commits[path], (start,))
        return [commit for _, commit in self._commits[path][at : at + _SEARCHED_COMMITS]]


def count(git: Git, history: History, row: int, tallies: Sequence[Tally]) -> None:
    """Add the changes after `row` to the tallies. To count one twice does no harm."""
    findings = _Findings(tallies)
    findings.read(history.after(row))
    doubtful: dict[tuple[str, str], list[Tally]] = defaultdict(list)
    for tally in tallies:
        findings.add_to(tally)
        if not tally.verdict():
            tally.draw_sample()
            for path in tally.sample:
                for commit in findings.first_commits(path, tally.start):
                    doubtful[commit, path].append(tally)
    _search_text(git, doubtful)


def _search_text(git: Git, doubtful: Mapping[tuple[str, str], Sequence[Tally]]) -> None:
    """No fingerprint matches an edit to a part of a line, or lines that were wrapped anew."""
    commits, paths = (list({key[part] for key in doubtful}) for part in (0, 1))
    for change in changes_of(git, commits, paths) if doubtful else ():
        if tallies := doubtful.get((change.commit, change.path)):
            added, removed = _unbroken(change.added or b""), _unbroken(change.removed)
            for tally in tallies:
                lines = tally.sample[change.path]
                for line in lines:
                    lines[line] |= added.count(line) > removed.count(line)


def _unbroken(text: bytes) -> str:
    return b"".join(lines_of(text)).decode(errors="replace")
