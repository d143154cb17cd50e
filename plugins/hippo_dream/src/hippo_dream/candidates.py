"""Every session that a dream in this workspace could work on, and those that one run takes."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.gate import digest
from hippo_core.notes import NoteNames
from hippo_core.sessions import FRESH_FOR, SessionRecord, all_records, all_shared
from hippo_core.storage import Session
from hippo_core.workspace import Workspace
from hippo_dream.dreamt import Dreamt
from hippo_dream.state import DreamState
from hippo_dream.stored import FIRST_WINDOW
from hippo_recall.sessions.belonging import is_own, mentioned_notes


class Candidate(NamedTuple):
    record: SessionRecord
    indexed: Session | None
    last_active: datetime

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def turns(self) -> int:
        return self.indexed.turns if self.indexed else 0

    @property
    def began(self) -> datetime:
        return (self.indexed and self.indexed.started) or self.last_active

    @property
    def is_teammates(self) -> bool:
        return self.id == self.record.shared_as

    def is_done(self, dreamt: Dreamt) -> bool:
        """Unless its work has landed since."""
        done = dreamt.done.get(self.id)
        return bool(
            done and done.turns >= self.turns and done.handoff == digest(self.record.handoff)
        )

    def is_open(self, dreamt: Dreamt) -> bool:
        return not self.is_done(dreamt) or dreamt.done[self.id].unlanded


class Reach(NamedTuple):
    """How far back a run looks."""

    until: datetime
    since: datetime | None = None
    backlog: bool = False

    def takes(self, candidate: Candidate, dreamt: Dreamt) -> bool:
        if self.since:
            return candidate.last_active >= self.since
        # The first dream's clock may have been wrong.
        if self.backlog or candidate.last_active >= self.until - FIRST_WINDOW:
            return True
        # Joining a team brings all of its past at once.
        is_others = candidate.is_teammates or (candidate.indexed and candidate.indexed.elsewhere)
        if is_others and candidate.last_active < self.until - FRESH_FOR:
            return candidate.id in dreamt.done
        return candidate.turns > dreamt.backlog.get(candidate.id, -1)


def all_candidates(
    app: Hippo, workspace: Workspace, until: datetime, *, other_machines: bool
) -> list[Candidate]:
    """Oldest first."""
    indexed = {session.id: session for session in app.index.sessions()}
    own = {record.id: record for record in all_records(workspace, app.warn)}
    project = app.project(workspace.root)
    unrecorded = _records_for(
        app,
        workspace,
        (
            session
            for session in indexed.values()
            if session.id not in own
            and session.project == project
            and (other_machines if session.elsewhere else is_own(app, workspace, session))
            # Ingest has recorded each of this machine's sub-agents that used a note.
            and (session.elsewhere or not session.parent)
        ),
    )
    shared = _teammates_records(app, workspace, until, {r.shared_as for r in own.values()})
    found = []
    for record in (*own.values(), *unrecorded, *shared):
        session = indexed.get(record.id)
        last_turn = session.ended if session else None
        last_active = max(filter(None, (record.ended, last_turn)), default=None)
        if last_active and (last_turn or record.handoff):
            found.append(Candidate(record, session, last_active))
    return sorted(found, key=lambda candidate: (candidate.last_active, candidate.id))


def first_backlog(candidates: Sequence[Candidate], state: DreamState, start: datetime) -> Dreamt:
    """All before `start`. An earlier hippo showed only samples, so what it passed waits too."""
    return Dreamt(
        backlog={
            candidate.id: candidate.turns
            for candidate in candidates
            if candidate.last_active < start
            and not candidate.is_teammates
            and (state.passed is None or candidate.turns <= state.passed.get(candidate.id, 0))
        }
    )


def _records_for(
    app: Hippo, workspace: Workspace, sessions: Iterable[Session]
) -> Iterator[SessionRecord]:
    """For sessions on other machines, or in other clones and lost worktrees. None is saved."""
    names = NoteNames(workspace)
    is_whole_project = str(app.in_project(workspace.root)) == app.project(workspace.root)
    for session in sessions:
        notes = mentioned_notes(app, workspace, names, session)
        if any(notes.values()) or (is_whole_project and not session.parent):
            yield SessionRecord(
                session.id,
                tool=session.agent,
                owner=session.owner,
                task=session.task,
                started=session.started,
                ended=session.ended,
                notes_touched=tuple(notes["edit"]),
                notes_cited=tuple(notes["link"]),
                notes_read=tuple(notes["read"]),
                parent=session.parent,
            )


def _teammates_records(
    app: Hippo, workspace: Workspace, until: datetime, own: set[str | None]
) -> Iterator[SessionRecord]:
    names = NoteNames(workspace)
    for name, shared in all_shared(workspace, app.warn):
        if name not in own:
            known = tuple(path for path in dict.fromkeys(shared.notes_touched) if path in names)
            yield evolve(shared, ended=min(shared.ended, until), notes_touched=known).as_record(
                name
            )
