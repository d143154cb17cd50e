"""What a session's edits come to in each file."""

import re
from collections import defaultdict
from collections.abc import Iterable

from hippo_core.work import Edit, lines_of

_HIDDEN = re.compile(r"\[(?:redacted|forgotten|… \d+ characters)")


class NetChange:
    """A line that the session wrote and then replaced is neither added nor removed."""

    def __init__(self) -> None:
        self.added: set[bytes] = set()
        self.removed: set[bytes] = set()
        self.deleted = self.moved_here = self.written_whole = self.has_text = False

    @property
    def is_undone(self) -> bool:
        if self.deleted:
            return self.written_whole
        return self.has_text and not (self.added or self.removed or self.moved_here)

    def take(self, edit: Edit) -> None:
        if edit.whole or edit.deleted:
            self.added, self.removed = set(), set()
        self.deleted = edit.deleted
        self.written_whole |= edit.whole
        old, new = _lines(edit.old), _lines(edit.new)
        self.has_text |= old != new
        gone, come = old - new, new - old
        undone, restored = gone & self.added, come & self.removed
        # An edit may name only a part of a line that the session wrote.
        for part in gone - undone if len(gone) == len(come) == 1 else ():
            holders = [line for line in self.added if part in line]
            if len(holders) == 1:
                gone = undone = set(holders)
                come = {holders[0].replace(part, min(come))}
        self.added.difference_update(undone)
        self.added.update(come - restored)
        self.removed.difference_update(restored)
        self.removed.update(gone - undone)


def net_changes(edits: Iterable[Edit]) -> dict[str, NetChange]:
    files: dict[str, NetChange] = defaultdict(NetChange)
    for edit in edits:
        if edit.moved_from:
            files[edit.path] = files.pop(edit.moved_from, NetChange())
            files[edit.path].moved_here = True
            files[edit.moved_from].deleted = True
        else:
            files[edit.path].take(edit)
    return files


def _lines(text: str) -> set[bytes]:
    """Without those of which hippo has kept only a part."""
    if _HIDDEN.search(text):
        text = "\n".join(line for line in text.split("\n") if not _HIDDEN.search(line))
    return set(lines_of(text.encode(errors="replace"))) - {b""}
