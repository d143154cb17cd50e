"""Tells an agent which names in a passage the code has lost."""

import re
from collections.abc import Iterable, Iterator

from hippo_core.app import Hippo
from hippo_core.code import Drift
from hippo_core.hookspecs import hippo_drift
from hippo_core.notes import Note
from hippo_core.redaction import redact
from hippo_core.text import squash
from hippo_core.workspace import Workspace

_NEIGHBOURS = 16
_CHARACTERS = 400


class StaleMarks:
    """Make one for all the notes whose text is about to be handed over. With none it is free."""

    def __init__(self, app: Hippo, workspace: Workspace | None, notes: Iterable[Note]) -> None:
        self._notes = {note.path: note for note in notes}
        self._drift: list[Drift] = []
        if workspace and self._notes:
            asked = list(self._notes.values())
            self._drift = app.plugins.call(hippo_drift, app, workspace, asked, False)

    def line(self, path: str, passage: str, characters: int = _CHARACTERS) -> str:
        """What to put above this part of the note, with its line end. Empty if nothing is stale.

        The passage may be redacted, cut and wrapped anew. Names beyond the room are counted.
        """
        stale = list(dict.fromkeys(map(_told, self._within(path, passage))))
        if not stale:
            return ""
        shown, room = len(stale), min(characters, _CHARACTERS)
        while shown > 1 and len("; ".join(stale[:shown])) > room:
            shown -= 1
        more = f"; {len(stale) - shown} more in `hippo drift`" if shown < len(stale) else ""
        return redact(f"[Stale: {'; '.join(stale[:shown])}{more}]\n")

    def _within(self, path: str, passage: str) -> Iterator[Drift]:
        if drift := [found for found in self._drift if found.path == path]:
            lines, passage = self._notes[path].text.split("\n"), squash(passage).strip("…")
            for found in drift:
                name, line = squash(found.name), "".join(lines[found.line - 1 : found.line])
                if name in passage and _is_same_mention(name, line, passage):
                    yield found


def _is_same_mention(name: str, line: str, passage: str) -> bool:
    """The name may also stand on a line that is silenced, or about the past."""
    mentions = list(_surroundings(name, squash(redact(line))))
    return any(
        (before.endswith(left) or left.endswith(before))
        and (after.startswith(right) or right.startswith(after))
        for before, after in _surroundings(name, passage)
        for left, right in mentions
    )


def _surroundings(name: str, text: str) -> Iterator[tuple[str, str]]:
    for found in re.finditer(re.escape(name), text):
        start, end = found.span()
        yield text[max(0, start - _NEIGHBOURS) : start], text[end : end + _NEIGHBOURS]


def _told(drift: Drift) -> str:
    when = f"in {drift.commit[:7]}" if drift.commit else "in uncommitted work"
    if drift.now:
        return f"`{drift.name}` became `{drift.now}` {when}"
    if drift.kind == "link" and not drift.commit:
        return f"`{drift.name}` leads nowhere"
    return f"`{drift.name}` was removed {when}"
