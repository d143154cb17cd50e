"""What a repository's documents said before and after a commit took a name out of the code."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from hippo_drift.code.words import checksum
from hippo_drift.repository.past import Edit, Past
from hippo_drift.repository.reading import Reader
from hippo_git.landing.repository import log

PROSE = ("*.md", "*.md[xc]", "*.markdown", "*.rst", "*.adoc")
_MOST_EDITS = 20


class Stay(NamedTuple):
    """The last unbroken run of a document's versions that have a name, since the code lost it."""

    written: str | None
    """The commit that began it, or None if the name stood there already."""
    is_new_file: bool
    edits: int


class DocumentPast:
    def __init__(self, reader: Reader, past: Past) -> None:
        self._reader, self._past = reader, past
        self._data = lru_cache(maxsize=3 * _MOST_EDITS)(reader.data)
        self._edits = lru_cache(maxsize=1)(past.edits_to)
        self.stay, self.time = cache(self._stay), cache(self._time)

    def had(self, document: str, text: str, commit: str) -> bool:
        """Just before the commit."""
        return has_whole(self._data(f"{commit}^:{document}"), text)

    def once_had(self, document: str, line: str, commit: str) -> bool:
        """At some time before the commit."""
        edits = [e for e in self._edits(document) if not self._past.is_after(e.commit, commit)]
        return any(has_whole(self._data(edit.after), line) for _, edit in _spread(edits))

    def any_had(self, line: str, name: str, commit: str) -> bool:
        """Whether some document had this line, which holds the name, just before the commit."""

        def search() -> list[int]:
            rows = self._reader.grep("-h", name, f"{commit}^", PROSE)
            return [checksum(row.strip()) for row in rows]

        return checksum(line) in self._past.proved(commit, f"lines with {name}", search)

    def _stay(self, document: str, name: str, commit: str) -> Stay | None:
        """None if the committed document lacks the name."""
        if not has_whole(self._data(f"{self._past.tip}:{document}"), name):
            return None
        edits = [e for e in self._edits(document) if self._past.is_after(e.commit, commit)]
        for at, edit in _spread(edits):
            if not has_whole(self._data(edit.before), name):
                return Stay(edit.commit, not edit.before, at)
        return Stay(None, False, len(edits))

    def _time(self, commit: str) -> int:
        def read() -> int:
            return sum(each.time for each in log(self._reader.git, "--no-walk", given=[commit]))

        return int(self._past.proved(commit, "time", read))


def has_whole(data: bytes, text: str) -> bool:
    """Not as a part of a longer word."""
    wanted = text.encode(errors="replace")
    at = data.find(wanted)
    while at >= 0:
        around = data[max(0, at - 1) : at] + data[at + len(wanted) : at + len(wanted) + 1]
        if not re.search(rb"[A-Za-z\d]", around):
            return True
        at = data.find(wanted, at + 1)
    return False


def _spread(edits: Sequence[Edit]) -> list[tuple[int, Edit]]:
    """The newest, the oldest and some between, each with its index."""
    step = len(edits) // _MOST_EDITS + 1
    return [(at, e) for at, e in enumerate(edits) if at % step == 0 or at == len(edits) - 1]
