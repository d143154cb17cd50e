"""Squares a new reading of a transcript with the turns that an earlier hippo stored from it.

Receipts cite a span of a stored turn, so that turn keeps its ordinal and its words. Where it is
now read as other words, it becomes `system` text and the new turn is added at the end.
Only words that are now forgotten or withheld go.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any

from hippo_core.scrubber import MARK
from hippo_core.sources import WITHHELD
from hippo_core.storage import FORGOTTEN, Bookmark, Index, NewTurn, Redacted, Session
from hippo_core.terms import TERMS_VERSION

if TYPE_CHECKING:
    from hippo_core.app import Hippo
    from hippo_core.history.preparation import Batch

READING = 2
"""Raise it when transcripts would give other turns or mentions. All are then read again."""

UPGRADED = Bookmark("reading", f"{READING} {TERMS_VERSION}")
"""Stands among the transcripts' bookmarks, so that it goes wherever the index goes."""


def is_outdated(app: Hippo, bookmarks: Mapping[str, Bookmark]) -> bool:
    return bookmarks.get(UPGRADED.key) != UPGRADED and bool(app.whole_index.sessions())


def is_current(state: Mapping[str, Any]) -> bool:
    """Whether a bookmark's state comes from this way of reading."""
    return state.get("reading") == READING


class Rereading:
    def __init__(self, index: Index, bookmarks: Mapping[str, Bookmark]) -> None:
        self._index = index
        self._settled = {key for key, mark in bookmarks.items() if is_current(mark.state)}
        self._open: dict[str, _Stored] = {}
        self.sessions: set[str] = set()
        """Those in which a stored turn now has another origin."""

    def squared(self, key: str, batch: Batch) -> Batch:
        """Give it each batch of the transcript, once what was erased is out of it."""
        if batch.session is None or key in self._settled:
            return batch
        if key not in self._open:
            session = self._index.session(batch.session.id)
            if session is None or session.owner:
                self._settled.add(key)
                return batch
            self._open[key] = _Stored(self._index, session)
        turns = list(map(self._open[key].squared, batch.turns))
        if batch.more:
            # Only a whole reading tells what is replaced, so an interrupted one starts again.
            return batch._replace(turns=turns, state={**batch.state, "reading": None})
        stored = self._open.pop(key)
        replaced = list(stored.replaced())
        if replaced or stored.changes_origin:
            self.sessions.add(batch.session.id)
        return batch._replace(turns=[*replaced, *turns])


class _Stored:
    """What the index holds of one session. Texts stay there, to spare memory."""

    def __init__(self, index: Index, session: Session) -> None:
        self._index, self._id = index, session.id
        self._origins: dict[int, str] = {}
        self._times: dict[int, datetime] = {}
        self._scrubbed_slots: set[int] = set()
        self._scrubbed_at: dict[datetime, list[str]] = {}
        self._copied_until: datetime | None = None
        self._slots_held_twice: set[int] = set()
        is_opening = True
        for turn in index.export(session.id):
            self._origins[turn.identity] = turn.origin
            if turn.slot in self._times:
                self._slots_held_twice.add(turn.slot)
            self._times[turn.slot] = at = _stored_time(turn)
            if turn.scrubbed:
                self._scrubbed_slots.add(turn.slot)
                self._scrubbed_at.setdefault(at, []).append(turn.text)
            # Further on, a blank is where hippo showed the agent something since forgotten.
            is_opening &= turn.copied or turn.text == FORGOTTEN
            if turn.copied or is_opening:
                self._copied_until = max(at, self._copied_until or at)
        self._may_copy_forgotten = bool(
            self._copied_until
            and index.forgotten()
            and not index.session(session.forked_from or "")
        )
        self._read_again: set[int] = set()
        self._read_otherwise: set[int] = set()
        self._erased: dict[int, Redacted] = {}
        self.changes_origin = False

    def squared(self, turn: NewTurn) -> NewTurn:
        at, is_held = _stored_time(turn), turn.identity in self._origins
        # An entry without a time of its own may have its slot by chance.
        takes_a_slot = self._times.get(turn.slot) == at and turn.slot not in self._scrubbed_slots
        # An interrupted upgrade, or a copy from another index, leaves both readings in the slot.
        if takes_a_slot and (not is_held or turn.slot in self._slots_held_twice):
            self._read_otherwise.add(turn.slot)
            if turn.text == FORGOTTEN or WITHHELD in turn.text:
                self._erased[turn.slot] = turn.text
        if is_held or turn.slot in self._scrubbed_slots:
            self.changes_origin |= self._origins.get(turn.identity, turn.origin) != turn.origin
            self._read_again.add(turn.identity)
            return turn
        if self._copied_until and at <= self._copied_until:
            copy = turn._replace(copied=True)
            is_doubtful = self._may_copy_forgotten and turn.text != FORGOTTEN
            return _blank(copy, FORGOTTEN) if is_doubtful else copy
        # Words from a record that was scrubbed must be among those that were left of it.
        left = self._scrubbed_at.get(at)
        if left and turn.role == "user" and not any(turn.text in text for text in left):
            return _blank(turn, Redacted(MARK))
        return turn

    def replaced(self) -> Iterator[NewTurn]:
        for turn in self._index.export(self._id) if self._read_otherwise else ():
            is_gone = turn.identity in self._origins and turn.identity not in self._read_again
            if is_gone and turn.slot in self._read_otherwise:
                text = self._erased.get(turn.slot, turn.text)
                yield turn._replace(origin="system", text=text, terms="", mentions=())


def _blank(turn: NewTurn, text: Redacted) -> NewTurn:
    """It holds the slot, so that no later reading stores the words."""
    return turn._replace(identity=turn.slot, text=text, terms="", mentions=(), scrubbed=True)


def _stored_time(turn: NewTurn) -> datetime:
    """An index may keep no more than milliseconds."""
    return turn.ts.replace(microsecond=turn.ts.microsecond // 1000 * 1000)
