"""The sessions that one dream works on, and the notes that each points at."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path

from attrs import frozen

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import digest
from hippo_core.notes import NoteNames, front_matter, note_at, read_note
from hippo_core.prompting import json_lines
from hippo_core.sessions import SessionRecord
from hippo_core.storage import Session, Turn
from hippo_core.text import one_line
from hippo_core.work import Work, work_of
from hippo_core.workspace import Workspace
from hippo_dream.candidates import Candidate
from hippo_dream.shared_work import SharedWork, WorkByHandoff, load_shared_work
from hippo_dream.state import DreamState, Progress
from hippo_recall.sessions.visits import visit_of

_SAID_BESIDE_A_HANDOFF = 200


@frozen(eq=False)
class SessionSoFar:
    """One session, as far as it had come by the window's end."""

    record: SessionRecord
    indexed: Session | None
    last_active: datetime
    progress: Progress
    done: Progress | None
    """How far it had come when a dream was last done with it."""
    work: Work | None
    pointed_at: tuple[str, ...]
    """The notes that it changed or cited."""
    read: tuple[str, ...]
    shared_work: tuple[SharedWork, ...]
    """What anyone's dream did with its shared handoff, unless the session holds more."""
    visit: frozenset[int] | None
    """Of another project's session, the only turns that a dream here may read."""
    has_nothing: bool
    """Someone declared that it has nothing for the notes, and nobody has spoken since."""

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def is_teammates(self) -> bool:
        return self.id == self.record.shared_as

    @property
    def teaches_catch_all(self) -> bool:
        return not (self.has_nothing or self.record.parent or self.visit)

    def seen_by(self, state: DreamState, pass_: str, note: str) -> Progress | None:
        return state.progress(pass_, note, self.id) or self.done

    def has_news_for(self, state: DreamState, pass_: str, note: str) -> bool:
        seen = self.seen_by(state, pass_, note)
        return not (seen and seen.covers(self.progress)) and not self._is_done_by_anyone(
            pass_, note
        )

    def _is_done_by_anyone(self, pass_: str, note: str) -> bool:
        record = self.record
        # The catch-all note changes as it fills, and stands in for a note that was renamed.
        anywhere = note not in (*record.notes_touched, *record.notes_cited, *record.notes_read)
        return any(w.does_for(pass_) and (anywhere or w.note == note) for w in self.shared_work)


@frozen
class Window:
    app: Hippo
    workspace: Workspace
    until: datetime
    sessions: tuple[SessionSoFar, ...]
    """In the order of work."""

    @property
    def project(self) -> str:
        return self.app.project(self.workspace.root)

    @cached_property
    def subject_of(self) -> Callable[[str], str | None]:
        """A note's path, title and description as a row. Every reading call lists all notes."""

        @cache
        def subject_of(path: str) -> str | None:
            with suppress(HippoError):
                if note := read_note(self.workspace, path):
                    description = one_line(front_matter(note).description or "", 240) or None
                    title = one_line(note.title, 100)
                    return json_lines([{"note": path, "title": title, "description": description}])
            return None

        return subject_of

    def turns(self, session: SessionSoFar, start: int = 0) -> list[Turn]:
        """Its evidence from there on, without what merely shows a note's own text."""
        if start >= session.progress.turns:
            return []
        readings = {
            ordinal
            for ordinal, mention in self.app.index.mentions(session.id)
            if ordinal >= start
            and mention.action == "read"
            and note_at(self.app, self.workspace, Path(mention.target))
        }
        return [
            turn
            for turn in self.app.index.turns(session.id, start, session.progress.turns)
            if turn.is_original
            and turn.ordinal not in readings
            and (session.visit is None or turn.ordinal in session.visit)
        ]


def open_window(
    app: Hippo,
    workspace: Workspace,
    until: datetime,
    candidates: Sequence[Candidate],
    done: Mapping[str, Progress],
) -> Window:
    """With those of the candidates that hold more than is `done`."""
    work = {w.session: w for w in work_of(app, [c.indexed for c in candidates if c.indexed])}
    sorter = _Sorter(
        app, workspace, until, NoteNames(workspace), load_shared_work(workspace, app.warn)
    )
    sessions = (sorter.so_far(c, done.get(c.id), work.get(c.id)) for c in candidates)
    open_ = (
        session
        for session in sessions
        if not (session.done and session.done.covers(session.progress))
        and not (session.has_nothing and not (session.pointed_at or session.read))
    )
    return Window(app, workspace, until, tuple(open_))


def is_unlanded(app: Hippo, workspace: Workspace, work: Work | None) -> bool:
    """Notes are changed where they lie, so only other files have to reach the default branch."""
    if work is None or work.landed is not False:
        return False
    top = Path(app.project(workspace.root))
    return not work.files or not all(note_at(app, workspace, top / file) for file in work.files)


@frozen
class _Sorter:
    _app: Hippo
    _workspace: Workspace
    _until: datetime
    _names: NoteNames
    _shared_work: WorkByHandoff

    def so_far(
        self, candidate: Candidate, done: Progress | None, work: Work | None
    ) -> SessionSoFar:
        record, indexed, last_active = candidate
        turns = candidate.turns
        if last_active > self._until:
            past = (t.ordinal + 1 for t in self._app.index.turns(record.id) if t.ts <= self._until)
            # A clock that was set back must not undo what is done.
            turns = max((min(turns, done.turns) if done else 0, *past))
        unlanded = is_unlanded(self._app, self._workspace, work)
        progress = Progress(turns, digest(record.handoff), unlanded)
        visit = indexed and visit_of(self._app, self._workspace, self._names, indexed, record)
        return SessionSoFar(
            record,
            indexed,
            min(last_active, self._until),
            progress,
            done,
            work,
            self._existing((*record.notes_touched, *record.notes_cited)),
            self._existing(record.notes_read),
            self._standing_shared_work(candidate, progress),
            frozenset(turn.ordinal for turn in visit) if visit else None,
            bool(record.no_change) and not self._went_on(record),
        )

    def _existing(self, paths: Iterable[str]) -> tuple[str, ...]:
        return tuple(path for path in dict.fromkeys(paths) if path in self._names)

    def _went_on(self, record: SessionRecord) -> bool:
        ended, turns = record.ended, self._app.index.turns(record.id)
        return any(turn.origin == "human" and ended and turn.ts > ended for turn in turns)

    def _standing_shared_work(
        self, candidate: Candidate, progress: Progress
    ) -> tuple[SharedWork, ...]:
        """A teammate's dream saw only the handoff."""
        record, last_turn = candidate.record, candidate.indexed and candidate.indexed.ended
        done = self._shared_work.get((record.shared_as, progress.handoff), ())
        said = (t.text for t in self._app.index.turns(record.id) if t.is_prose and t.is_original)
        if done and sum(len(t) for t in said if t != record.handoff) > _SAID_BESIDE_A_HANDOFF:
            return ()
        return tuple(work for work in done if not last_turn or last_turn <= work.at)
