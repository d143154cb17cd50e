"""What one person's dreams have finished in a workspace."""

from collections.abc import Container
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

    @property
    def could_be_a_reply(self) -> bool:
        return all(
            not change.pieces and all(item.kind in ("turn", "handoff") for item in change.evidence)
            for change in self.changes
        )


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
    """How often each pass has failed on each note; that work goes last."""
    failure: Failure | None = None
    sound_at_merge: int | None = None
    """The checkout's `merged` when all notes were last found free of merge damage."""
    offered: list[str] = field(factory=list)
    """The ids of the lessons that the gate has answered."""

    @classmethod
    def load(cls, workspace: Workspace) -> "DreamState":
        state = records.load(cls, workspace.store, STATE_FILE) or cls()
        # A clone can bring this file along, and the gate takes a plugin's evidence on trust.
        state.answers = [answer for answer in state.answers if answer.could_be_a_reply]
        return state

    def save(self, workspace: Workspace) -> None:
        workspace.store.write(STATE_FILE, records.dump(self))

    def progress(self, pass_: str, note: str, session: str) -> Progress | None:
        return self.finished.get(pass_, {}).get(note, {}).get(session)

    def finish(self, answer: Answer) -> None:
        for note, sessions in answer.marks.items():
            if note not in answer.stale:
                self.finished.setdefault(answer.pass_, {}).setdefault(note, {}).update(sessions)

    def carry_over(self, note: str, continuation: str) -> None:
        """What is finished for a note need not be paid for again in the note that continues it."""
        for notes in self.finished.values():
            if note in notes:
                notes[continuation] = dict(notes[note])

    def move_window(self, to: datetime, going_on: Container[str]) -> None:
        """Forget the work behind the window, except for the sessions that reach into the next."""
        self.last_success, self.since, self.answers, self.setbacks = to, None, [], {}
        self.finished = {
            pass_: {
                note: kept
                for note, sessions in notes.items()
                if (kept := {id: seen for id, seen in sessions.items() if id in going_on})
            }
            for pass_, notes in self.finished.items()
        }
