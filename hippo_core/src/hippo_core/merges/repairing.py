"""Mends a note through the gate, so that the repair has a receipt and can be reverted."""

from collections.abc import Callable

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate.changes import Change, Outcome, Submission, digest
from hippo_core.gate.gate import Gate
from hippo_core.gate.pieces import change_between
from hippo_core.merges.damage import REPAIR, Damage
from hippo_core.merges.finding import DamageFinder
from hippo_core.metering import Meter
from hippo_core.notes.note import Note
from hippo_core.workspace import Workspace

Chooser = Callable[[Note, Damage], str]
"""Answers `1`, `2` or `both`."""


def repair(app: Hippo, workspace: Workspace, note: Note, choose: Chooser) -> Outcome | None:
    """None if nothing is wrong with the note."""
    gate = Gate(app, workspace)
    finder, mended = DamageFinder(workspace, gate.ledger), note
    meant: list[str] = []
    while True:
        # Mending one place can uncover the next.
        rows = mended.text.split("\n")
        damage = next((d for d in finder.within(mended) if d.mark(rows) not in meant), None)
        if damage is None:
            break
        choice = choose(mended, damage) if damage.needs_choice else "1"
        if choice != "both":
            mended = Note(note.path, "\n".join(damage.mended[int(choice) - 1]))
        elif damage.may_be_meant:
            meant.append(damage.mark(rows))
        else:
            raise HippoError(f"{damage}, so both sides cannot stay; keep 1 or 2")
    if mended == note and not meant:
        return None
    change = change_between(note.path, note.text, mended.text) or Change(
        note.path, "replace", "", digest(note.text)
    )
    reason = f"Repaired by {app.owner} after a merge." + "".join(f" Kept {m}." for m in meant)
    submission = Submission((evolve(change, reason=reason),), REPAIR, "fixed", maintained=True)
    outcome = gate.submit(submission, Meter(app).reviewer)
    if outcome.status not in ("applied", "held"):
        raise HippoError(f"{note.path} was not repaired: {outcome.detail}; edit the note")
    return outcome
