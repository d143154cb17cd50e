"""Mends a note through the gate, so that the repair has a receipt and can be reverted."""

from collections.abc import Callable

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import Ledger, Outcome, submit_texts
from hippo_core.notes import Note
from hippo_core.workspace import Workspace
from hippo_dream.merges.damage import REPAIR, Damage
from hippo_dream.merges.finding import DamageFinder

Chooser = Callable[[Note, Damage], str]
"""Answers `1`, `2` or `both`."""


def repair(app: Hippo, workspace: Workspace, note: Note, choose: Chooser) -> Outcome | None:
    """None if nothing is wrong with the note."""
    finder, mended = DamageFinder(workspace, Ledger(workspace.store, app.warn)), note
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
    if mended.text == note.text and not meant:
        return None
    reason = f"Repaired by {app.owner} after a merge." + "".join(f" Kept {m}." for m in meant)
    outcome = submit_texts(
        app,
        workspace,
        {note.path: mended.text},
        seen={note.path: note.text},
        pass_=REPAIR,
        wording="fixed",
        evidence=(),
        reason=reason,
        record_unchanged=True,
    )
    if outcome.status not in ("applied", "held"):
        raise HippoError(f"{note.path} was not repaired: {outcome.detail}; edit the note")
    return outcome
