"""Dreaming over a team's index: one machine at a time, and each piece of work once."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.gate import digest
from hippo_core.sessions import SessionRecord
from hippo_core.storage import DreamLog
from hippo_core.workspace import Workspace
from hippo_dream.candidates import Candidate
from hippo_dream.dreamt import Dreamt
from hippo_dream.shared_work import OFFLINE
from hippo_dream.state import DreamState, Marks, Progress
from hippo_dream.window import SessionSoFar

# The log has, by session, pass and note: the turns seen, the handoff's hash, and if it applies,
# that the work had not landed. A session that is done is marked as if for this pass and note.
_ALL = "*"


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


def with_teams_work(
    state: DreamState, dreamt: Dreamt, log: DreamLog, candidates: Sequence[Candidate]
) -> tuple[DreamState, Dreamt]:
    """Count as finished what other machines have finished."""
    records = {candidate.id: candidate.record for candidate in candidates if candidate.indexed}
    further: dict[str, Marks] = {}
    for id, passes in log.read(records).items():
        for pass_, notes in passes.items():
            for note, mark in notes.items():
                seen = _as_seen_here(records[id], *mark)
                ours = dreamt.done.get(id) if pass_ == _ALL else state.progress(pass_, note, id)
                if ours is None or not ours.covers(seen):
                    further.setdefault(pass_, {}).setdefault(note, {})[id] = seen
    dreamt = dreamt.with_done(further.pop(_ALL, {}).get(_ALL, {}))
    for pass_, marks in further.items():
        state = state.with_finished(pass_, marks)
    return state, dreamt


def tell(
    log: DreamLog, sessions: Sequence[SessionSoFar], state: DreamState, done: Mapping[str, Progress]
) -> None:
    """Add to the team's log what this machine has finished of these sessions."""
    records = {session.id: session.record for session in sessions if session.indexed}
    updated = deepcopy(dict(log.read(records)))
    for pass_, notes in (state.finished | {_ALL: {_ALL: dict(done)}}).items():
        for note, finished in notes.items() if pass_ != OFFLINE else ():
            for id in finished.keys() & records.keys():
                marks, seen = updated.setdefault(id, {}).setdefault(pass_, {}), finished[id]
                turns, handoff, *_ = marks.get(note, (0, None))
                own = "handoff" in records[id].declared
                mark = (max(turns, seen.turns), seen.handoff if own else handoff)
                marks[note] = (*mark, True) if seen.unlanded else mark
    log.write(updated)


def _as_seen_here(
    record: SessionRecord, turns: int, handoff: str | None, unlanded: bool = False
) -> Progress:
    # Only a declared handoff says more than the turns, and only its own machine has it.
    declared = "handoff" in record.declared
    return Progress(turns, handoff if declared else digest(record.handoff), unlanded)
