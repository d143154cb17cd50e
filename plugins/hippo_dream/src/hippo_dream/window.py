"""The sessions that a dream works on, and the notes that each points at."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path

from attrs import evolve, frozen

from hippo_core.app import Hippo
from hippo_core.gate import digest
from hippo_core.notes import NoteNames, note_at
from hippo_core.sessions import FRESH_FOR, SessionRecord, all_records, all_shared
from hippo_core.storage import Session, Turn
from hippo_core.workspace import Workspace
from hippo_dream.shared_work import SharedWork, WorkByHandoff, load_shared_work
from hippo_dream.state import Progress
from hippo_recall.sessions.visits import visit_of


@frozen
class Span:
    since: datetime
    until: datetime
    unfinished_since: datetime
    """Earlier than `since` where a run looks at only a part of the unfinished work."""

    def holds(self, record: SessionRecord, session: Session | None) -> bool:
        if session and session.started and session.ended:
            if session.started <= self.until and session.ended >= self.since:
                return True
        elif not record.handoff:
            return False
        return record.ended is not None and self.since <= record.ended <= self.until


@frozen(eq=False)
class SessionSoFar:
    """One session, as far as it had come by the window's end."""

    record: SessionRecord
    indexed: Session | None
    last_active: datetime
    progress: Progress
    pointed_at: tuple[str, ...]
    """The notes that it changed or cited, or else the catch-all note."""
    read: tuple[str, ...]
    shared_work: tuple[SharedWork, ...]
    """What anyone's dream did with its shared handoff, unless there are turns since."""
    visit: frozenset[int] | None = None
    """Of another project's session, the only turns that a dream here may read."""

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def is_teammates(self) -> bool:
        return self.id == self.record.shared_as

    def notes(self, *, with_read: bool) -> list[str]:
        return list(dict.fromkeys(self.pointed_at + self.read if with_read else self.pointed_at))

    def is_done_by_anyone(self, pass_: str, note: str) -> bool:
        record = self.record
        # The catch-all note changes as it fills, and stands in for a note that was renamed.
        anywhere = note not in (*record.notes_touched, *record.notes_cited, *record.notes_read)
        return any(w.does_for(pass_) and (anywhere or w.note == note) for w in self.shared_work)


@frozen
class Window:
    app: Hippo
    workspace: Workspace
    span: Span
    names: NoteNames
    catch_all: str | None
    shared_work: WorkByHandoff
    passed: Mapping[str, int]
    sessions: tuple[SessionSoFar, ...] = ()
    """Oldest first."""

    @property
    def project(self) -> str:
        return self.app.project(self.workspace.root)

    def holds(self, record: SessionRecord, session: Session | None) -> bool:
        return self.span.holds(record, session) or bool(session and self._came_late(session))

    def _came_late(self, session: Session) -> bool:
        """Whether it has turns that reached the index after the window had passed their time."""
        span, passed = self.span, self.passed.get(session.id, 0)
        if span.since != span.unfinished_since or not session.ended or session.ended >= span.since:
            return False
        # Joining a team's index brings all of its past at once.
        if session.elsewhere and session.ended < span.until - FRESH_FOR:
            return False
        later = self.app.index.turns(session.id, passed) if session.turns > passed else ()
        return any(turn.is_original for turn in later)

    def with_sessions(self, found: Iterable[tuple[SessionRecord, Session | None]]) -> "Window":
        sessions = [*self.sessions, *(self._so_far(*pair) for pair in found)]
        return evolve(self, sessions=tuple(sorted(sessions, key=lambda s: (s.last_active, s.id))))

    def new_turns(self, session: SessionSoFar, seen: Progress | None) -> list[Turn]:
        """Its evidence that a pass has not seen, without what merely shows a note's own text."""
        readings = self._note_readings(session.id)
        turns = [
            turn
            for turn in self.app.index.turns(session.id, seen.turns if seen else 0)
            if turn.is_original
            and turn.ordinal < session.progress.turns
            and turn.ordinal not in readings
            and (session.visit is None or turn.ordinal in session.visit)
        ]
        since, passed = self.span.unfinished_since, self.passed.get(session.id, 0)
        # A session that was declared long after its turns has none inside the window.
        return [turn for turn in turns if turn.ts >= since or turn.ordinal >= passed] or turns

    def _note_readings(self, session: str) -> set[int]:
        """The ordinals of the tool results that show a note."""
        return {
            ordinal
            for ordinal, mention in self.app.index.mentions(session)
            if mention.action == "read" and note_at(self.app, self.workspace, Path(mention.target))
        }

    def _so_far(self, record: SessionRecord, indexed: Session | None) -> SessionSoFar:
        last_turn, turns = (indexed.ended, indexed.turns) if indexed else (None, 0)
        last_active = max(filter(None, (record.ended, last_turn, self.span.since)))
        if last_active > self.span.until:
            later = (t.ordinal for t in self.app.index.turns(record.id) if t.ts > self.span.until)
            turns = next(later, turns)
        progress = Progress(turns, digest(record.handoff))
        pointed_at = self._existing((*record.notes_touched, *record.notes_cited))
        visit = indexed and visit_of(self.app, self.workspace, self.names, indexed, record)
        if self.catch_all and not (pointed_at or record.no_change or record.parent or visit):
            pointed_at = (self.catch_all,)
        done = self.shared_work.get((record.shared_as, progress.handoff), ())
        standing = tuple(work for work in done if not last_turn or last_turn <= work.at)
        read = self._existing(record.notes_read)
        seen = frozenset(turn.ordinal for turn in visit) if visit else None
        return SessionSoFar(
            record, indexed, last_active, progress, pointed_at, read, standing, seen
        )

    def _existing(self, paths: Iterable[str]) -> tuple[str, ...]:
        return tuple(path for path in paths if path in self.names)


def turns_held(app: Hippo, workspace: Workspace) -> dict[str, int]:
    """How many turns each session has that a dream here could work on."""
    project = app.project(workspace.root)
    recorded = {record.id for record in all_records(workspace, lambda problem: None)}
    sessions = app.index.sessions()
    return {s.id: s.turns for s in sessions if s.project == project or s.id in recorded}


def open_window(
    app: Hippo, workspace: Workspace, span: Span, catch_all: str | None, passed: Mapping[str, int]
) -> Window:
    """With this person's sessions, and the handoffs that teammates shared."""
    shared_work = load_shared_work(workspace, app.warn)
    empty = Window(app, workspace, span, NoteNames(workspace), catch_all, shared_work, passed)
    indexed = {session.id: session for session in app.index.sessions()}
    own = [(record, indexed.get(record.id)) for record in all_records(workspace, app.warn)]
    teammates = _teammates_records(empty, {record.shared_as for record, _ in own})
    return empty.with_sessions(
        [*(pair for pair in own if empty.holds(*pair)), *((record, None) for record in teammates)]
    )


def _teammates_records(window: Window, own: set[str | None]) -> Iterator[SessionRecord]:
    """A pull brings these at any time, so the window's start does not bound them."""
    until = window.span.until
    oldest = min(window.span.since, until - FRESH_FOR)
    for name, shared in all_shared(window.workspace, window.app.warn):
        if name not in own and shared.ended >= oldest:
            known = tuple(p for p in dict.fromkeys(shared.notes_touched) if p in window.names)
            usable = evolve(shared, ended=min(shared.ended, until), notes_touched=known)
            yield usable.as_record(name)
