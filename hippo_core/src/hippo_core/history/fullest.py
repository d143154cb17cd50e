"""Counts a session once, from the fullest of the stores in which its agent keeps it.

Their turns have other keys and times, so the index cannot tell them for copies. A bookmark
remembers what a transcript was, also after the agent has deleted it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from hippo_core.storage import Bookmark, Index

if TYPE_CHECKING:
    from hippo_core.history.discovery import Found
    from hippo_core.history.preparation import Batch


def only_fullest(found: Sequence[Found], bookmarks: Mapping[str, Bookmark]) -> list[Found]:
    """Without those that a fuller one stands for. One that has given no turn stands for none."""
    if not any(item.transcript.session for item in found):
        return list(found)
    best = _stored(bookmarks)
    for item in found:
        if (session := item.transcript.session) and item.key not in bookmarks:
            best[session] = max(item.transcript.fullness, best.get(session, 0))
    return [i for i in found if i.transcript.fullness >= best.get(i.transcript.session, 0)]


class Fullest:
    """Lasts as long as a writer."""

    def __init__(self, index: Index, bookmarks: Mapping[str, Bookmark]) -> None:
        self._index, self._bookmarks = index, bookmarks
        self.sessions: set[str] = set()
        """Those whose stored turns a fuller transcript has replaced."""

    @cached_property
    def _best(self) -> dict[str, int]:
        return _stored(self._bookmarks)

    def counted(self, found: Found, batch: Batch) -> Batch:
        """Replaced turns become `system` text, since receipts may cite them."""
        session, fullness = found.transcript.session, found.transcript.fullness
        if not (session and batch.session and batch.state["ts"]):
            return batch
        best = self._best.get(session, fullness)
        if fullness < best:
            return batch._replace(session=None, turns=[])
        self._best[session], replaced = fullness, []
        if fullness > best:
            self.sessions.add(session)
            stored = self._index.export(session)
            replaced = [turn._replace(origin="system", terms="", mentions=()) for turn in stored]
        state = {**batch.state, "fullness": [session, fullness]}
        return batch._replace(turns=[*replaced, *batch.turns], state=state)


def _stored(bookmarks: Mapping[str, Bookmark]) -> dict[str, int]:
    marked = (mark.state["fullness"] for mark in bookmarks.values() if "fullness" in mark.state)
    return dict(sorted(marked))
