"""Divides a window's unfinished work into calls."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from hippo_core.notes import read_note
from hippo_dream.passes import Pass
from hippo_dream.state import DreamState, Marks, Progress
from hippo_dream.window import SessionSoFar, Window

HANDOFF_CHARACTERS = 3000
_SESSIONS_SHARE = 0.25
_BYTES_FOR_A_SESSION = 300
_BYTES_FOR_A_NOTE = 3000


class Task(NamedTuple):
    """The work of one call."""

    pass_: Pass
    notes: Sequence[str]
    sessions: Sequence[SessionSoFar]
    marks: Marks

    @property
    def subject(self) -> str:
        return self.notes[0] if len(self.notes) == 1 else f"{len(self.notes)} notes"

    @property
    def label(self) -> str:
        return f"{self.pass_.name} {self.subject}"

    def seen(self, state: DreamState, session: SessionSoFar) -> Progress | None:
        """How much of the session the pass has seen for all of these notes."""
        marks = [
            state.progress(self.pass_.name, n, session.id)
            for n in self.notes
            if session.id in self.marks[n]
        ]
        return min(marks, key=lambda mark: mark.turns if mark else -1)


class Plan(NamedTuple):
    tasks: list[Task]
    waiting: set[str]
    """The damaged notes that have work, which is put off."""


def plan(
    window: Window, state: DreamState, passes: Sequence[Pass], damaged: Container[str]
) -> Plan:
    """Oldest first, so that a capped run starves nothing; calls that failed go last."""
    tasks: list[Task] = []
    waiting: set[str] = set()
    for pass_ in passes:
        work = unfinished(window, state, pass_.name, with_read=pass_.name == "verify")
        concerned = [path for path in sorted(work) if _concerns(window, pass_, path)]
        waiting.update(path for path in concerned if path in damaged)
        tasks += _tasks(pass_, {path: work[path] for path in concerned if path not in damaged})
    answered = {(answer.pass_, note) for answer in state.answers for note in answer.marks}
    tasks = [t for t in tasks if not any((t.pass_.name, note) in answered for note in t.notes)]

    def urgency(task: Task) -> tuple[int, object]:
        return state.setbacks.get(task.label, 0), min(s.last_active for s in task.sessions).date()

    return Plan(sorted(tasks, key=urgency), waiting)


def unfinished(
    window: Window, state: DreamState, pass_: str, *, with_read: bool
) -> dict[str, list[SessionSoFar]]:
    """For each note, the sessions that point at it and hold something new for this pass."""
    found: dict[str, list[SessionSoFar]] = {}
    for session in window.sessions:
        for note in session.notes(with_read=with_read):
            seen = state.progress(pass_, note, session.id) == session.progress
            if not seen and not session.is_done_by_anyone(pass_, note):
                found.setdefault(note, []).append(session)
    return found


def _tasks(pass_: Pass, work: dict[str, list[SessionSoFar]]) -> Iterator[Task]:
    notes = list(work)
    size = 1 if pass_.per_note else max(1, pass_.input_budget_bytes // _BYTES_FOR_A_NOTE)
    for start in range(0, len(notes), size):
        group = notes[start : start + size]
        sessions = list(dict.fromkeys(session for path in group for session in work[path]))
        for batch in _batches(sessions, pass_.input_budget_bytes):
            marks = {path: {s.id: s.progress for s in batch if s in work[path]} for path in group}
            marks = {path: seen for path, seen in marks.items() if seen}
            yield Task(pass_, list(marks), batch, marks)


def _concerns(window: Window, pass_: Pass, path: str) -> bool:
    if not pass_.matches_path(path, window.workspace.settings.notes_dir):
        return False
    note = None
    with window.app.as_warning():
        note = read_note(window.workspace, path)
    return note is not None and pass_.matches_type(note)


def _batches(sessions: Sequence[SessionSoFar], budget: int) -> Iterator[list[SessionSoFar]]:
    """Overdue days share a call while their sessions fit, so that a backlog shrinks."""
    # A task that recurs word for word is a schedule's; people's own sessions go first.
    recurrences = Counter(session.record.task for session in sessions if session.record.task)
    batch: list[SessionSoFar] = []
    size, told = 0, set[str]()
    for session in sorted(sessions, key=lambda session: recurrences[session.record.task or ""] > 2):
        story = f"{session.record.task or ''}{(session.record.handoff or '')[:HANDOFF_CHARACTERS]}"
        cost = _BYTES_FOR_A_SESSION + (0 if story in told else len(story.encode()))
        if batch and size + cost > budget * _SESSIONS_SHARE:
            yield batch
            batch, size, told = [], 0, set()
        batch.append(session)
        size += cost
        told.add(story)
    yield batch
