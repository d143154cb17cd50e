"""Turns plugins' lessons into changes to the catch-all note."""

from typing import Literal

from hippo_core.gate import Change, Evidence, Ledger, Submission
from hippo_core.notes import Note
from hippo_dream.hookspecs import Lesson, hippo_lessons
from hippo_dream.state import DreamState
from hippo_dream.window import Window

LESSONS = "lessons"
MOST_IN_A_DREAM = 10


def unoffered(window: Window, state: DreamState, ledger: Ledger) -> list[Lesson]:
    """The ledger counts too, so that losing the state repeats no review."""
    interrupted = _interrupted(ledger)
    done = set(state.offered).union(
        cited.id or ""
        for proposal in ledger.proposals.values()
        if proposal.pass_ == LESSONS and proposal.id not in interrupted
        for cited in proposal.evidence
    )
    found = window.app.plugins.call(hippo_lessons, window.app, window.workspace)
    return [lesson for lesson in found if lesson.id not in done]


def submission(lesson: Lesson, note: Note, ledger: Ledger) -> Submission:
    text = lesson.text.strip()
    evidence = Evidence(lesson.kind, lesson.id, text=text, origin=lesson.origin)
    change = Change(note.path, "append", text, note.digest, "", (evidence,), lesson.reason)
    confirmed = text in _interrupted(ledger).values()
    wording: Literal["copied", "model"] = "copied" if confirmed else "model"
    return Submission((change,), LESSONS, wording)


def _interrupted(ledger: Ledger) -> dict[str, str]:
    """The texts, by proposal, that were confirmed while someone was editing the note."""
    return {
        proposal.id: proposal.new
        for receipt, proposal in ledger.history()
        if proposal.pass_ == LESSONS and receipt.verdict == "confirm" and not receipt.applied
    }
