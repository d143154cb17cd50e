"""The sessions that a dream works on, and the notes that each points at."""

from collections.abc import Container, Iterable, Iterator
from datetime import datetime
from functools import cached_property
from pathlib import Path

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.dream.folding import Fold, Folded, settles
from hippo_core.dream.state import Answer, Progress
from hippo_core.gate.changes import digest
from hippo_core.notes.links import NoteNames
from hippo_core.notes.naming import note_at
from hippo_core.sessions.record import SessionRecord, all_records
from hippo_core.sessions.sharing import FRESH_FOR, all_shared
from hippo_core.storage import Session, Turn
from hippo_core.workspace import Workspace


class Visit:
    """One session, as far as it had come by the window's end."""

    def __init__(self, window: "Window", record: SessionRecord, session: Session | None) -> None:
        self._window, self.record, self.session = window, record, session
        self.id = record.id
        moments = (record.ended, session.ended if session else None, window.since)
        self.last_active = max(moment for moment in moments if moment)

    @cached_property
    def progress(self) -> Progress:
        count = self.session.turns if self.session else 0
        if self.last_active > self._window.until:
            count = next((turn.ordinal for turn in self._turns(0) if self._is_later(turn)), count)
        return Progress(count, digest(self.record.handoff))

    @property
    def is_teammates(self) -> bool:
        return self.id == self.record.shared_as

    @property
    def folds(self) -> list[Fold]:
        """What anyone's dream did with its shared handoff, unless there are turns since."""
        if not self.record.shared_as:
            return []
        folds = self._window.folded.of(self.record.shared_as, self.progress.handoff)
        last_turn = self.session and self.session.ended
        return [fold for fold in folds if not last_turn or last_turn <= fold.at]

    def is_folded(self, pass_: str, note: str) -> bool:
        record = self.record
        # The catch-all note changes as it fills, and stands in for a note that was renamed.
        anywhere = note not in (*record.notes_touched, *record.notes_cited, *record.notes_read)
        return any(settles(fold, pass_) and (anywhere or fold.note == note) for fold in self.folds)

    def new_turns(self, seen: Progress | None) -> list[Turn]:
        """Its evidence that a pass has not seen, without what merely shows a note's own text."""
        turns = [
            turn
            for turn in self._turns(seen.turns if seen else 0)
            if turn.is_original
            and turn.ordinal < self.progress.turns
            and turn.ordinal not in self._echoes
        ]
        # A session that was declared long after its turns has none inside the window.
        return [turn for turn in turns if turn.ts >= self._window.unfinished_since] or turns

    def _turns(self, start: int) -> Iterator[Turn]:
        return iter(self._window.app.index.turns(self.id, start))

    def _is_later(self, turn: Turn) -> bool:
        return turn.ts > self._window.until

    @cached_property
    def _echoes(self) -> set[int]:
        return self._window.note_readings(self.id)

    def notes(self, *, with_read: bool) -> list[str]:
        record = self.record
        pointed = [*record.notes_touched, *record.notes_cited]
        pointed = [path for path in pointed if path in self._window.names] or self._fallback()
        read = [path for path in record.notes_read if with_read and path in self._window.names]
        return list(dict.fromkeys(pointed + read))

    def _fallback(self) -> list[str]:
        catch_all = self._window.catch_all
        return (
            [catch_all]
            if catch_all and not self.record.no_change and not self.record.parent
            else []
        )


class Window:
    def __init__(
        self,
        app: Hippo,
        workspace: Workspace,
        since: datetime,
        until: datetime,
        unfinished_since: datetime,
        catch_all: str | None,
    ) -> None:
        self.app, self.workspace = app, workspace
        self.since, self.until, self.unfinished_since = since, until, unfinished_since
        self.names = NoteNames(workspace)
        self.catch_all = catch_all
        self.damaged: Container[str] = ()
        """The notes that a merge damaged. Their work waits."""
        self.kept_waiting: set[str] = set()
        self.project = app.plugins.project(workspace.root)
        sessions = {session.id: session for session in app.index.sessions()}
        self.folded = Folded(workspace, app.warn)
        own = list(all_records(workspace, app.warn))
        visits = [
            Visit(self, record, sessions.get(record.id))
            for record in own
            if self.holds(record, sessions.get(record.id))
        ]
        visits += self._teammates_visits({record.shared_as for record in own})
        self.visits = sorted(visits, key=lambda visit: (visit.last_active, visit.id))

    def _teammates_visits(self, own: set[str | None]) -> Iterator[Visit]:
        """A pull brings these at any time, so the window's start does not bound them."""
        oldest = min(self.since, self.until - FRESH_FOR)
        for name, shared in all_shared(self.workspace, self.app.warn):
            if name not in own and shared.ended >= oldest:
                known = tuple(
                    path for path in dict.fromkeys(shared.notes_touched) if path in self.names
                )
                usable = evolve(shared, ended=min(shared.ended, self.until), notes_touched=known)
                yield Visit(self, usable.as_record(name), None)

    def tell_team(self, answer: Answer) -> None:
        """Record the answer's work on shared handoffs, so that nobody does it again."""
        names = {visit.id: visit.record.shared_as for visit in self.visits}
        folds = tuple(
            Fold(name, seen.handoff, answer.pass_, note, self.until)
            for note, sessions in answer.marks.items()
            for id, seen in sessions.items()
            if (name := names.get(id)) and seen.handoff and note not in answer.stale
        )
        if folds:
            self.folded.save(self.app.owner_in(self.workspace.root), folds)

    def holds(self, record: SessionRecord, session: Session | None) -> bool:
        if session and session.started and session.ended:
            if session.started <= self.until and session.ended >= self.since:
                return True
        elif not record.handoff:
            return False
        return record.ended is not None and self.since <= record.ended <= self.until

    def must_wait(self, notes: Iterable[str]) -> bool:
        """Whether work on these notes is put off, which keeps the window from moving."""
        damaged = {note for note in notes if note in self.damaged}
        self.kept_waiting |= damaged
        return bool(damaged)

    def note_readings(self, session: str) -> set[int]:
        """The ordinals of the tool results that show a note."""
        return {
            ordinal
            for ordinal, mention in self.app.index.mentions(session)
            if mention.action == "read" and note_at(self.app, self.workspace, Path(mention.target))
        }
