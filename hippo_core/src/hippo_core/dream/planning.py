"""Divides a window's unfinished work into calls."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hippo_core.dream.passes import Pass
from hippo_core.dream.state import DreamState, Marks, Progress
from hippo_core.dream.window import Visit, Window
from hippo_core.notes.note import read_note

HANDOFF_CHARACTERS = 3000
_SESSIONS_SHARE = 0.25
_BYTES_FOR_A_SESSION = 300
_BYTES_FOR_A_NOTE = 3000


class Task(NamedTuple):
    """The work of one call."""

    pass_: Pass
    notes: Sequence[str]
    visits: Sequence[Visit]
    marks: Marks

    @property
    def subject(self) -> str:
        return self.notes[0] if len(self.notes) == 1 else f"{len(self.notes)} notes"

    @property
    def label(self) -> str:
        return f"{self.pass_.name} {self.subject}"

    def seen(self, state: DreamState, visit: Visit) -> Progress | None:
        """How much of the session the pass has seen for all of these notes."""
        marks = [
            state.progress(self.pass_.name, n, visit.id)
            for n in self.notes
            if visit.id in self.marks[n]
        ]
        return min(marks, key=lambda mark: mark.turns if mark else -1)


def plan(window: Window, state: DreamState, passes: Sequence[Pass]) -> list[Task]:
    """Oldest first, so that a capped run starves nothing; calls that failed go last."""
    tasks = [task for pass_ in passes for task in _tasks(window, state, pass_)]

    def urgency(task: Task) -> tuple[int, object]:
        return state.setbacks.get(task.label, 0), min(v.last_active for v in task.visits).date()

    return sorted(tasks, key=urgency)


def unfinished(
    window: Window, state: DreamState, pass_: str, *, with_read: bool
) -> dict[str, list[Visit]]:
    """For each note, the sessions that point at it and hold something new for this pass."""
    found: dict[str, list[Visit]] = {}
    for visit in window.visits:
        for note in visit.notes(with_read=with_read):
            seen = state.progress(pass_, note, visit.id) == visit.progress
            if not seen and not visit.is_folded(pass_, note):
                found.setdefault(note, []).append(visit)
    return found


def _tasks(window: Window, state: DreamState, pass_: Pass) -> Iterator[Task]:
    work = unfinished(window, state, pass_.name, with_read=pass_.name == "verify")
    notes = [path for path in sorted(work) if _concerns(window, pass_, path)]
    size = 1 if pass_.per_note else max(1, pass_.input_budget_bytes // _BYTES_FOR_A_NOTE)
    for start in range(0, len(notes), size):
        group = notes[start : start + size]
        visits = list(dict.fromkeys(visit for path in group for visit in work[path]))
        for batch in _batches(visits, pass_.input_budget_bytes):
            marks = {path: {v.id: v.progress for v in batch if v in work[path]} for path in group}
            marks = {path: sessions for path, sessions in marks.items() if sessions}
            yield Task(pass_, list(marks), batch, marks)


def _concerns(window: Window, pass_: Pass, path: str) -> bool:
    if not pass_.matches_path(path, window.workspace.settings.notes_dir):
        return False
    note = None
    with window.app.as_warning():
        note = read_note(window.workspace, path)
    return note is not None and pass_.matches_type(note) and not window.must_wait([path])


def _batches(visits: Sequence[Visit], budget: int) -> Iterator[list[Visit]]:
    """Overdue days share a call while their sessions fit, so that a backlog shrinks."""
    # A task that recurs word for word is a schedule's; people's own sessions go first.
    recurrences = Counter(visit.record.task for visit in visits if visit.record.task)
    batch: list[Visit] = []
    size, told = 0, set[str]()
    for visit in sorted(visits, key=lambda visit: recurrences[visit.record.task or ""] > 2):
        story = f"{visit.record.task or ''}{(visit.record.handoff or '')[:HANDOFF_CHARACTERS]}"
        cost = _BYTES_FOR_A_SESSION + (story not in told) * len(story.encode())
        if batch and size + cost > budget * _SESSIONS_SHARE:
            yield batch
            batch, size, told = [], 0, set()
        batch.append(visit)
        size += cost
        told.add(story)
    yield batch
