"""Squares a new reading of a transcript with the turns that an earlier hippo stored from it.

Receipts cite a span of a stored turn, so that turn keeps its ordinal and its words. Where it is
now read as other words, it becomes `system` text and the new turn is added at the end.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any

from hippo_core.storage import FORGOTTEN, Bookmark, Index, NewTurn

if TYPE_CHECKING:
    from hippo_core.history.preparation import Batch
    from hippo_core.history.workers import Result

READING = 2
"""Raise it when transcripts would give other turns, mentions or terms. All are then read again."""


def is_current(state: Mapping[str, Any]) -> bool:
    """Whether a bookmark's state comes from this way of reading."""
    return state.get("reading") == READING


class Rereading:
    def __init__(self, index: Index, bookmarks: Mapping[str, Bookmark]) -> None:
        self._index = index
        self._settled = {key for key, mark in bookmarks.items() if is_current(mark.state)}
        self._open: dict[str, _Stored] = {}
        self.sessions: set[str] = set()
        """Those in which a stored turn is now another's, or no one's."""

    def squared(self, results: Iterable[Result]) -> Iterator[Result]:
        for found, batch in results:
            if not isinstance(batch, str) and batch.session and found.key not in self._settled:
                batch = self._squared(found.key, batch.session.id, batch)
            yield found, batch

    def _squared(self, key: str, id: str, batch: Batch) -> Batch:
        if key not in self._open:
            session = self._index.session(id)
            if session is None or session.owner:
                self._settled.add(key)
                return batch
            self._open[key] = _Stored(self._index.export(id))
        turns = list(filter(self._open[key].admits, batch.turns))
        if batch.more:
            # Only a whole reading tells what is replaced, so an interrupted one starts again.
            return batch._replace(turns=turns, state={**batch.state, "reading": None})
        stored = self._open.pop(key)
        replaced = list(stored.replaced(self._index, id))
        if replaced or stored.changes_hands:
            self.sessions.add(id)
        return batch._replace(turns=[*replaced, *turns])


class _Stored:
    """What the index holds of one session, without the texts."""

    def __init__(self, turns: Iterable[NewTurn]) -> None:
        self._origins: dict[int, str] = {}
        self._slots: dict[int, datetime] = {}
        self._erased_slots: set[int] = set()
        self._erased_at: set[datetime] = set()
        self._copied_until: datetime | None = None
        for turn in turns:
            at = _stored_time(turn)
            self._origins[turn.identity] = turn.origin
            self._slots[turn.slot] = at
            if turn.scrubbed or turn.text == FORGOTTEN:
                self._erased_at.add(at)
            if turn.scrubbed:
                self._erased_slots.add(turn.slot)
            if turn.copied or turn.text == FORGOTTEN:
                self._copied_until = max(at, self._copied_until or at)
        self.changes_hands = False
        self._read_again: set[int] = set()
        self._read_otherwise: set[int] = set()

    def admits(self, turn: NewTurn) -> bool:
        if turn.identity in self._origins or turn.slot in self._erased_slots:
            self.changes_hands |= self._origins.get(turn.identity, turn.origin) != turn.origin
            self._read_again.add(turn.identity)
            return True
        at = _stored_time(turn)
        # It may say again what was erased, or what a forgotten session said before this fork.
        is_copied = self._copied_until is not None and at <= self._copied_until
        if is_copied or at in self._erased_at:
            return False
        # An entry without a time of its own may have its slot by chance.
        if self._slots.get(turn.slot) == at:
            self._read_otherwise.add(turn.slot)
        return True

    def replaced(self, index: Index, session: str) -> Iterator[NewTurn]:
        for turn in index.export(session) if self._read_otherwise else ():
            is_gone = turn.identity in self._origins and turn.identity not in self._read_again
            if is_gone and turn.slot in self._read_otherwise:
                yield turn._replace(origin="system", terms="", mentions=())


def _stored_time(turn: NewTurn) -> datetime:
    """An index may keep no more than milliseconds."""
    return turn.ts.replace(microsecond=turn.ts.microsecond // 1000 * 1000)
