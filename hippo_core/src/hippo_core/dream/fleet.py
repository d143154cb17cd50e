"""Dreaming over a team's index: one machine at a time, and each piece of work once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hippo_core.app import Hippo
from hippo_core.dream.folding import OFFLINE
from hippo_core.dream.state import DreamState, Progress
from hippo_core.dream.window import Visit, Window
from hippo_core.sessions.belonging import mentioned_notes
from hippo_core.sessions.record import SessionRecord
from hippo_core.storage import DreamLog
from hippo_core.workspace import Workspace


@contextmanager
def team_lock(app: Hippo, workspace: Workspace) -> Iterator[DreamLog | None]:
    """Gives None where the workspace's project is not shared."""
    team, project = app.index.team, app.plugins.project(workspace.root)
    if team is None or project not in team.projects:
        yield None
        return
    place = app.plugins.in_main_checkout(workspace.root).relative_to(project)
    with team.dreaming(Path(team.projects[project], place).as_posix()) as log:
        yield log


def add_other_machines(window: Window) -> None:
    """Their sessions join the window with records that are never saved."""
    app, known = window.app, {visit.id for visit in window.visits}
    is_whole_project = str(window.workspace.root) == window.project
    for session in app.index.sessions():
        if not session.elsewhere or session.project != window.project or session.id in known:
            continue
        if not window.holds(SessionRecord(session.id), session):
            continue
        notes = mentioned_notes(app, window.workspace, window.names, session)
        if any(notes.values()) or (is_whole_project and not session.parent):
            record = SessionRecord(
                *(session.id, session.agent, session.owner, session.task),
                *(session.started, session.ended),
                notes_touched=tuple(notes["edit"]),
                notes_cited=tuple(notes["link"]),
                notes_read=tuple(notes["read"]),
                parent=session.parent,
            )
            window.visits.append(Visit(window, record, session))
    window.visits.sort(key=lambda visit: (visit.last_active, visit.id))


@contextmanager
def pooling_work(
    log: DreamLog, window: Window, state: DreamState, *, take: bool, give: bool
) -> Iterator[None]:
    """Count as finished what other machines have finished, and afterwards tell them the same."""
    visits = {visit.id: visit for visit in window.visits if visit.session}
    logged: dict[str, Any] = dict(log.read(visits))
    for id, passes in logged.items() if take else ():
        for pass_, notes in passes.items():
            for note, mark in notes.items():
                seen, ours = _as_seen_here(visits[id], *mark), state.progress(pass_, note, id)
                if ours is None or ours.turns < seen.turns:
                    state.finished.setdefault(pass_, {}).setdefault(note, {})[id] = seen
    try:
        yield
    finally:
        if give:
            _add_finished(logged, state, visits)
            log.write(logged)


def _as_seen_here(visit: Visit, turns: int, handoff: str | None) -> Progress:
    # Only a declared handoff says more than the turns, and only its own machine has it.
    declared = "handoff" in visit.record.declared
    return Progress(
        min(turns, visit.progress.turns), handoff if declared else visit.progress.handoff
    )


def _add_finished(logged: dict[str, Any], state: DreamState, visits: dict[str, Visit]) -> None:
    for pass_ in state.finished.keys() - {OFFLINE}:
        for note, sessions in state.finished[pass_].items():
            for id in sessions.keys() & visits.keys():
                marks, seen = logged.setdefault(id, {}).setdefault(pass_, {}), sessions[id]
                turns, handoff = marks.get(note, (0, None))
                own = "handoff" in visits[id].record.declared
                marks[note] = (max(turns, seen.turns), seen.handoff if own else handoff)
