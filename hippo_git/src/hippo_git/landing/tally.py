"""What a session wrote, how much of it the default branch has taken, and the verdict on that."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any
from zlib import crc32

from hippo_core.work import Edit
from hippo_git.landing.changes import ANY_FILE
from hippo_git.landing.fingerprints import FILE, lines_of, squeezed, statements_of
from hippo_git.landing.history import MESSAGE, History

DISTINCTIVE_LENGTH = 20
"""Without white space, quotes and the like. Anyone might write a shorter line."""
LANDED_SHARE = 0.3
ENOUGH_LINES = 3
_WORD = re.compile(rb"[\w\x80-\xff]")
_HIDDEN = re.compile(r"\[(?:redacted|forgotten|… \d+ characters)")


class Share:
    """Fingerprints that tell something, and those of them that have landed."""

    def __init__(self, telling: Iterable[int] = (), landed: Iterable[int] = ()) -> None:
        self.telling, self.landed = set(telling), set(landed)

    def plain(self) -> list[list[int]]:
        return [list(self.telling), list(self.landed)]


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
    def __init__(self, start: float) -> None:
        self.start = start
        self.lines, self.statements = Share(), Share()
        self.files: dict[str, FileTally] = {}
        self.names = Share()
        """Its commits' subjects and its pull requests, as a commit's message would name them."""
        self.touched = False
        """Whether any of its files has changed on the default branch since."""
        self.blind = False
        """Whether such a change could not be read."""

    @classmethod
    def of(cls, start: float, edits: Iterable[Edit], names: Iterable[int]) -> Tally:
        tally = cls(start)
        tally.names = Share(names)
        for path, net in _net_changes(edits).items():
            if net.is_undone:
                continue
            added = {line for line in net.added if _WORD.search(line)}
            removed = {line for line in net.removed if _WORD.search(line)}
            file = tally.files[path] = FileTally(map(crc32, added), map(crc32, removed))
            if net.deleted or net.moved_here:
                (file.removed if net.deleted else file.added).add(FILE)
            tally.lines.telling.update(_distinctive(added))
            tally.statements.telling.update(_distinctive(net.statements))
        return tally

    @property
    def size(self) -> int:
        return sum(len(file.added) + len(file.removed) for file in self.files.values())

    def verdict(self) -> bool | None:
        if self.names.landed or any(map(_has_landed, (self.lines, self.statements))):
            return True
        telling = sum(len(file.telling) for file in self.files.values())
        if len(self.lines.telling) < ENOUGH_LINES:
            landed = sum(len(file.landed) for file in self.files.values())
            if landed and landed * 2 >= telling:
                return True
        if self.blind or not self.files:
            return None
        return False if telling or not self.touched else None

    def plain(self) -> list[Any]:
        files = {
            path: [list(part) for part in (file.added, file.removed, file.landed, file.had)]
            for path, file in self.files.items()
        }
        shares = [share.plain() for share in (self.lines, self.statements, self.names)]
        return [self.start, shares, files, self.touched, self.blind]

    @classmethod
    def from_plain(cls, values: Sequence[Any]) -> Tally:
        start, shares, files, touched, blind = values
        tally = cls(start)
        tally.lines, tally.statements, tally.names = (Share(*share) for share in shares)
        tally.files = {path: FileTally(*parts) for path, parts in files.items()}
        tally.touched, tally.blind = touched, blind
        return tally


def _has_landed(share: Share) -> bool:
    return len(share.landed) >= max(LANDED_SHARE * len(share.telling), 1)


def _distinctive(lines: Iterable[bytes]) -> list[int]:
    return [crc32(line) for line in lines if len(line) >= DISTINCTIVE_LENGTH]


class _Net:
    """What a session's edits to one file come to. A line that it replaced itself is in neither."""

    def __init__(self) -> None:
        self.added: set[bytes] = set()
        self.removed: set[bytes] = set()
        self.statements: set[bytes] = set()
        self.deleted = self.moved_here = self.written_whole = self.has_text = False

    @property
    def is_undone(self) -> bool:
        if self.deleted:
            return self.written_whole
        return self.has_text and not (self.added or self.removed or self.moved_here)

    def take(self, edit: Edit) -> None:
        if edit.whole or edit.deleted:
            self.added, self.removed, self.statements = set(), set(), set()
        self.deleted = edit.deleted
        self.written_whole |= edit.whole
        old_text, new_text = _comparable(edit.old), _comparable(edit.new)
        old, new = set(lines_of(old_text)), set(lines_of(new_text))
        self.has_text |= old != new
        gone, come = old - new, new - old
        undone, restored = gone & self.added, come & self.removed
        # An edit may name only a part of a line that the session wrote.
        for part in gone - undone if len(gone) == len(come) == 1 else ():
            holders = [line for line in self.added if part and part in line]
            if len(holders) == 1:
                gone = undone = set(holders)
                come = {holders[0].replace(part, min(come))}
        self.added.difference_update(undone)
        self.added.update(come - restored)
        self.removed.difference_update(restored)
        self.removed.update(gone - undone)
        before, after = set(statements_of(old_text)), set(statements_of(new_text))
        self.statements.difference_update(before - after)
        self.statements.update(after - before)


def _net_changes(edits: Iterable[Edit]) -> dict[str, _Net]:
    files: dict[str, _Net] = defaultdict(_Net)
    for edit in edits:
        if edit.moved_from:
            files[edit.path] = files.pop(edit.moved_from, None) or _Net()
            files[edit.path].moved_here = True
            files[edit.moved_from].deleted = True
        else:
            files[edit.path].take(edit)
    return files


def _comparable(text: str) -> bytes:
    if _HIDDEN.search(text):
        text = "\n".join(line for line in text.split("\n") if not _HIDDEN.search(line))
    return squeezed(text.encode(errors="replace"))


class _Times:
    """When the fingerprints that are wanted came first and last."""

    def __init__(self) -> None:
        self.wanted: set[int] = set()
        self.first: dict[int, int] = {}
        self.last: dict[int, int] = {}

    def take(self, fingerprints: Iterable[int], time: int) -> None:
        for found in self.wanted.intersection(fingerprints):
            self.first[found] = min(time, self.first.get(found, time))
            self.last[found] = max(time, self.last.get(found, time))

    def before(self, fingerprints: set[int], start: float) -> set[int]:
        return {found for found in fingerprints if self.first.get(found, start) < start}

    def since(self, fingerprints: set[int], start: float) -> set[int]:
        return {found for found in fingerprints if self.last.get(found, -1) >= start}


def count(history: History, row: int, tallies: Sequence[Tally]) -> None:
    """Add the changes after `row` to all the tallies, in one pass. Counting one twice is harmless."""
    anywhere, messages = _Times(), _Times()
    added: dict[str, _Times] = defaultdict(_Times)
    removed: dict[str, _Times] = defaultdict(_Times)
    for tally in tallies:
        anywhere.wanted.update(tally.lines.telling, tally.statements.telling)
        messages.wanted.update(tally.names.telling)
        for path, file in tally.files.items():
            added[path].wanted.update(file.added, file.removed)
            removed[path].wanted.update(file.removed)
    touched: dict[str, int] = defaultdict(lambda: -1)
    unreadable: dict[str, int] = defaultdict(lambda: -1)
    for time, path, new, old in history.after(row):
        if new is None:
            unreadable[path] = max(time, unreadable[path])
        (messages if path == MESSAGE else anywhere).take(new or (), time)
        if path in added:
            touched[path] = max(time, touched[path])
            added[path].take(new or (), time)
            removed[path].take(old, time)
    for tally in tallies:
        start = tally.start
        for share in (tally.lines, tally.statements):
            share.telling -= anywhere.before(share.telling, start)
            share.landed = (share.landed & share.telling) | anywhere.since(share.telling, start)
        # A subject that was used before, such as "Fix the tests", names no one commit.
        tally.names.telling -= messages.before(tally.names.telling, start)
        tally.names.landed |= messages.since(tally.names.telling, start)
        for path, file in tally.files.items():
            file.had |= added[path].before(file.added | file.removed, start)
            file.landed |= added[path].since(file.added, start)
            file.landed |= removed[path].since(file.removed, start)
        tally.touched |= any(touched[path] >= start for path in tally.files)
        tally.blind |= any(unreadable[path] >= start for path in (ANY_FILE, *tally.files))
