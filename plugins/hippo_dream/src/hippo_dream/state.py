"""The work that one person's dreams have under way in a workspace."""

from collections.abc import Container
from datetime import datetime

from attrs import evolve, field, frozen

from hippo_core import records
from hippo_core.gate import Change
from hippo_core.workspace import Workspace
from hippo_dream.shared_work import OFFLINE
from hippo_dream.stored import STATE_FILE


@frozen
class Progress:
    """How much of a session a pass has seen."""

    turns: int
    handoff: str | None
    """Its hash."""
    unlanded: bool = False
    """Its work had not landed, so its claims about the code were left for later."""

    def covers(self, present: "Progress") -> bool:
        is_same = self.turns >= present.turns and self.handoff == present.handoff
        return is_same and not self.has_landed_by(present)

    def has_landed_by(self, present: "Progress") -> bool:
        return self.unlanded and not present.unlanded


def reading_label(session: str) -> str:
    return f"reading {session}"


Marks = dict[str, dict[str, Progress]]
"""By note, then by session."""


@frozen
class Checked:
    """What `verify` has seen of the evidence against a section."""

    commit: str | None = None
    """The default branch's tip then, if that is later than its file's."""
    leads: tuple[str, ...] = ()
    """The keys of drift and of lessons."""


Sections = dict[str, dict[str, Checked]]
"""By file, then by the section's key."""


@frozen
class Answer:
    """A reply that was paid for, with the proposals that are still to be settled."""

    pass_: str
    marks: Marks
    changes: tuple[Change, ...]
    stale: tuple[str, ...] = ()
    """Notes that someone edited meanwhile; their work is done again."""
    together: tuple[int, ...] = ()
    """How many of the changes each proposal has; one, where this does not say."""
    sections: Sections = field(factory=dict)

    @property
    def first(self) -> tuple[Change, ...]:
        """The changes of the next proposal."""
        return self.changes[: max((1, *self.together[:1]))]

    @property
    def proposals(self) -> int:
        return len(self.together or self.changes)

    def without_first(self, *, was_stale: bool) -> "Answer":
        stale = (*self.stale, *(change.note for change in self.first if was_stale))
        rest = self.changes[len(self.first) :]
        return evolve(self, changes=rest, stale=stale, together=self.together[1:])

    @property
    def finished(self) -> Marks:
        return {note: sessions for note, sessions in self.marks.items() if note not in self.stale}

    @property
    def could_be_a_reply(self) -> bool:
        cited = (item for change in self.changes for item in change.evidence)
        is_checked = all(item.kind in ("turn", "handoff") or item.is_of_code for item in cited)
        return is_checked and not any(change.pieces for change in self.changes)


@frozen
class Failure:
    at: datetime
    error: str
    only: str | None = None
    """The pass, if the run was for one."""


@frozen
class DreamState:
    last_success: datetime | None = None
    since: datetime | None = None
    """When the unfinished work starts. It bounds the first dream, and otherwise only reports."""
    finished: dict[str, Marks] = field(factory=dict)
    """By pass, until all of a session's work is done."""
    shown: dict[str, int] = field(factory=dict)
    """For as long, the turns of each session that a pass was shown in place of a reading."""
    answers: tuple[Answer, ...] = ()
    setbacks: dict[str, int] = field(factory=dict)
    """How often each pass has failed on a note, or reading on a session; that work goes last."""
    failure: Failure | None = None
    sound_at_merge: int | None = None
    """The checkout's `merged` when all notes were last found free of merge damage."""
    offered: tuple[str, ...] = ()
    """The ids of the lessons that the gate has answered."""
    checked: dict[str, str] = field(factory=dict)
    """For each note and document, the commit up to which it has been compared with the code."""
    sections: Sections = field(factory=dict)
    overturning: dict[str, tuple[str, ...]] = field(factory=dict)
    """By session, the ids of the lessons that the documents have yet to be compared with."""
    passed: dict[str, int] | None = None
    """Only an earlier hippo wrote this: by session, the turns that its window had moved past."""

    @classmethod
    def load(cls, workspace: Workspace) -> "DreamState":
        state = records.load(cls, workspace.store, STATE_FILE) or cls()
        # A clone can bring this file along, and the gate takes a plugin's evidence on trust.
        return evolve(state, answers=tuple(a for a in state.answers if a.could_be_a_reply))

    def save(self, workspace: Workspace) -> None:
        workspace.store.write(STATE_FILE, records.dump(self))

    def progress(self, pass_: str, note: str, session: str) -> Progress | None:
        return self.finished.get(pass_, {}).get(note, {}).get(session)

    def with_finished(self, pass_: str, marks: Marks) -> "DreamState":
        known = self.finished.get(pass_, {})
        added = {note: known.get(note, {}) | sessions for note, sessions in marks.items()}
        return evolve(self, finished=self.finished | {pass_: known | added}) if added else self

    def with_settled(self, answer: Answer) -> "DreamState":
        checked = {
            path: self.sections.get(path, {}) | own
            for path, own in answer.sections.items()
            if path in answer.finished
        }
        state = self.with_answer(answer, None).with_finished(answer.pass_, answer.finished)
        return evolve(state, sections=self.sections | checked)

    def with_answer(self, old: Answer, new: Answer | None) -> "DreamState":
        """`new` in the place of `old`, if that is stored. None removes it."""
        answers = (new if answer is old else answer for answer in self.answers)
        return evolve(self, answers=tuple(filter(None, answers)))

    def with_setbacks(self, *labels: str) -> "DreamState":
        more = {label: self.setbacks.get(label, 0) + 1 for label in labels}
        return evolve(self, setbacks=self.setbacks | more)

    def carried_over(self, note: str, continuation: str) -> "DreamState":
        """What is finished for a note need not be paid for again in the note that continues it."""
        finished = {
            pass_: notes | {continuation: notes[note]} if note in notes else notes
            for pass_, notes in self.finished.items()
        }
        return evolve(self, finished=finished)

    def without_sessions(self, done: Container[str]) -> "DreamState":
        finished = {
            pass_: {
                note: kept
                for note, sessions in notes.items()
                if (kept := {id: seen for id, seen in sessions.items() if id not in done})
            }
            for pass_, notes in self.finished.items()
        }
        shown = {id: turns for id, turns in self.shown.items() if id not in done}
        return evolve(self, finished=finished, shown=shown)

    def with_unfinished_work_unseen(self) -> "DreamState":
        """After an upgrade: the passes of an earlier hippo saw only samples of these sessions."""
        offline = {pass_: marks for pass_, marks in self.finished.items() if pass_ == OFFLINE}
        answers = tuple(evolve(a, marks={note: {} for note in a.marks}) for a in self.answers)
        return evolve(self, finished=offline, answers=answers, passed=None)

    def succeeded(self, at: datetime) -> "DreamState":
        return evolve(self, last_success=at, since=None, setbacks={})
