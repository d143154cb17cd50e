"""What one person's dreams have finished in a workspace."""

from collections.abc import Callable
from datetime import datetime

from attrs import define, field, frozen

from hippo_core import records
from hippo_core.dream.health import STATE_FILE
from hippo_core.gate.changes import Change
from hippo_core.workspace import Workspace


@frozen
class Progress:
    """How much of a session a pass has seen."""

    turns: int
    handoff: str | None
    """Its hash."""


Marks = dict[str, dict[str, Progress]]
"""By note, then by session."""


@define
class Answer:
    """A reply that was paid for, with the proposals that are still to be settled."""

    pass_: str
    marks: Marks
    changes: list[Change]
    stale: list[str] = field(factory=list)
    """Notes that someone edited meanwhile; their work is done again."""


@frozen
class Failure:
    at: datetime
    error: str
    only: str | None = None
    """The pass, if the run was for one."""


@define
class DreamState:
    last_success: datetime | None = None
    since: datetime | None = None
    """Where the window starts while work in it is unfinished."""
    finished: dict[str, Marks] = field(factory=dict)
    """By pass."""
    answers: list[Answer] = field(factory=list)
    setbacks: dict[str, int] = field(factory=dict)
    """How often each note's call has failed; such notes go last."""
    failure: Failure | None = None

    @classmethod
    def load(cls, workspace: Workspace) -> "DreamState":
        return records.load(cls, workspace.store, STATE_FILE) or cls()

    def save(self, workspace: Workspace) -> None:
        workspace.store.write(STATE_FILE, records.dump(self))

    def progress(self, pass_: str, note: str, session: str) -> Progress | None:
        return self.finished.get(pass_, {}).get(note, {}).get(session)

    def finish(self, answer: Answer) -> None:
        for note, sessions in answer.marks.items():
            if note not in answer.stale:
                self.finished.setdefault(answer.pass_, {}).setdefault(note, {}).update(sessions)

    def move_window(self, to: datetime, still_inside: Callable[[str], bool]) -> None:
        self.last_success, self.since, self.setbacks = to, None, {}
        marks = [
            Answer(pass_, {note: {session: progress}}, [])
            for pass_, notes in self.finished.items()
            for note, sessions in notes.items()
            for session, progress in sessions.items()
            if still_inside(session)
        ]
        self.finished = {}
        for answer in marks:
            self.finish(answer)
