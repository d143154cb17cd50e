"""Finds what a file held before a session wrote all of it anew."""

import re
from collections.abc import Mapping, Sequence

from hippo_core.storage import Index, Mention
from hippo_core.work.records import Edit

_LINE_NUMBER = re.compile(r"^ *\d+(?:→|\t|(?: ?\||:) ?)", re.MULTILINE)


class Originals:
    """`mentions` has each session's, in order."""

    def __init__(self, index: Index, mentions: Mapping[str, Sequence[tuple[int, Mention]]]) -> None:
        self._index = index
        self._first_reading: dict[str, tuple[str, int]] = {}
        edited = set()
        for session, found in mentions.items():
            for ordinal, (action, path) in found:
                if action == "edit":
                    edited.add(path)
                elif action == "read" and path not in edited:
                    self._first_reading.setdefault(path, (session, ordinal))

    def compared(self, edit: Edit) -> Edit:
        """A first edit, as a change to what the session had read. What it kept is not its work."""
        if not (edit.whole and edit.path in self._first_reading):
            return edit
        session, ordinal = self._first_reading[edit.path]
        read = "".join(turn.text for turn in self._index.turns(session, ordinal, ordinal + 1))
        return edit._replace(old=_LINE_NUMBER.sub("", read), whole=False)
