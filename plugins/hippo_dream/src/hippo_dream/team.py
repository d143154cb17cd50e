"""Dreaming over a team's index: one machine at a time, and each piece of work once."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

from hippo_core.app import Hippo
from hippo_core.sessions import SessionRecord
from hippo_core.storage import DreamLog
from hippo_core.workspace import Workspace
from hippo_dream.shared_work import OFFLINE
from hippo_dream.state import DreamState, Marks, Progress
from hippo_dream.window import SessionSoFar, Window
from hippo_recall.sessions.belonging import mentioned_notes

Logged = Mapping[str, Any]
"""By session, pass and note: the turns that were seen, and the handoff's hash."""


@contextmanager
def team_lock(app: Hippo, workspace: Workspace) -> Iterator[DreamLog | None]:
    """Gives None where the workspace's project is not shared."""
    team, project = app.index.team, app.project(workspace.root)
    if team is None or project not in team.projects:
        yield None
        return
    place = app.in_project(workspace.root).relative_to(project)
    with team.dreaming(Path(team.projects[project], place).as_posix()) as log:
        yield log


def with_other_machines(window: Window) -> Window:
    """Their sessions join the window with records that are never saved."""
    app, project, known = window.app, window.project, {session.id for session in window.sessions}
    is_whole_project = str(app.in_project(window.workspace.root)) == project
    found = []
    for session in app.index.sessions():
        if not session.elsewhere or session.project != project or session.id in known:
            continue
        if not window.holds(SessionRecord(session.id), session):
            continue
        notes = mentioned_notes(app, window.workspace, window.names, session)
        if any(notes.values()) or (is_whole_project and not session.parent):
            record = SessionRecord(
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
            found.append((record, session))
    return window.with_sessions(found)


def indexed_sessions(window: Window) -> dict[str, SessionSoFar]:
    """Those that the team's log can speak of, by id."""
    return {session.id: session for session in window.sessions if session.indexed}


def with_teams_work(state: DreamState, logged: Logged, window: Window) -> DreamState:
    """Count as finished what other machines have finished."""
    sessions = indexed_sessions(window)
    further: dict[str, Marks] = {}
    for id, passes in logged.items():
        for pass_, notes in passes.items():
            for note, mark in notes.items():
                seen, ours = _as_seen_here(sessions[id], *mark), state.progress(pass_, note, id)
                if ours is None or ours.turns < seen.turns:
                    further.setdefault(pass_, {}).setdefault(note, {})[id] = seen
    for pass_, marks in further.items():
        state = state.with_finished(pass_, marks)
    return state


def with_own_work(logged: Logged, state: DreamState, window: Window) -> Logged:
    """The team's log, with what this machine has finished."""
    sessions, updated = indexed_sessions(window), deepcopy(dict(logged))
    for pass_ in state.finished.keys() - {OFFLINE}:
        for note, finished in state.finished[pass_].items():
            for id in finished.keys() & sessions.keys():
                marks, seen = updated.setdefault(id, {}).setdefault(pass_, {}), finished[id]
                turns, handoff = marks.get(note, (0, None))
                own = "handoff" in sessions[id].record.declared
                marks[note] = (max(turns, seen.turns), seen.handoff if own else handoff)
    return updated


def _as_seen_here(session: SessionSoFar, turns: int, handoff: str | None) -> Progress:
    # Only a declared handoff says more than the turns, and only its own machine has it.
    declared = "handoff" in session.record.declared
    return Progress(
        min(turns, session.progress.turns), handoff if declared else session.progress.handoff
    )
