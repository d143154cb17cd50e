"""Undoes a person's rejection. The rejection stays on record, and a receipt takes it back."""

from attrs import evolve

from hippo_core import clock, records
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import journal
from hippo_core.gate.changes import Outcome
from hippo_core.gate.gate import Gate
from hippo_core.gate.held import Held, all_rejected
from hippo_core.gate.ledger import Ledger, Receipt
from hippo_core.history import unique_id
from hippo_core.workspace import Workspace

_UNDONE = "The change waits again."


def reopen(app: Hippo, workspace: Workspace, prefix: str) -> Outcome:
    """`prefix` starts the id of the rejection's receipt, or of its proposal."""
    gate = Gate(app, workspace)
    with gate.writing():
        ledger = gate.ledger
        rejections = {id: r for r in ledger.rejections() for id in (r.id, r.proposal)}
        rejection = rejections[unique_id(prefix, rejections, "rejected change", "hippo review")]
        kept = all_rejected(workspace, app.warn)
        if why := obstacle(ledger, kept, rejection):
            raise HippoError(f"this rejection cannot be undone: {why}")
        together = _together(ledger, rejection)
        proposals = tuple(receipt.proposal for receipt in together)
        returning = [held for held in kept if set(proposals) & set(held.proposals)]
        # In this order, running it again finishes what a crash left.
        for held in returning:
            workspace.store.write(held.path, records.dump(held))
        receipts = [_undoing(app, receipt) for receipt in together]
        for receipt in receipts:
            journal.save_receipt(workspace, receipt)
        for held in returning:
            workspace.store.delete(held.rejected_path)
    return Outcome("held", _UNDONE, proposals, tuple(receipt.id for receipt in receipts))


def obstacle(ledger: Ledger, kept: list[Held], rejection: Receipt) -> str | None:
    """Why the rejection cannot be undone, if that is so."""
    if rejection.reviewer != "human":
        return "a reviewer turned the change down before it reached a person"
    for receipt in _together(ledger, rejection):
        held = next((held for held in kept if receipt.proposal in held.proposals), None)
        if held is None or not set(held.proposals) <= ledger.proposals.keys():
            return (
                "the change is not kept here, as when it was rejected on another machine or "
                "by an earlier hippo, or a part of it was forgotten"
            )
        if mismatch := ledger.mismatch(receipt):
            return mismatch
        if held.submission.maintained and _is_overtaken(ledger, held):
            return "its files have had a newer change since"
    return None


def _together(ledger: Ledger, rejection: Receipt) -> list[Receipt]:
    group = rejection.group or rejection.id
    return [other for other in ledger.rejections() if (other.group or other.id) == group]


def _is_overtaken(ledger: Ledger, held: Held) -> bool:
    """A plugin answers a rejection by working out its files afresh. Both must not land."""
    notes, last = {change.note for change in held.submission.changes}, max(held.proposals)
    return any(p.id > last and p.note in notes for p in ledger.proposals.values())


def _undoing(app: Hippo, rejection: Receipt) -> Receipt:
    """A revert that is never applied, which an earlier hippo reads and passes over."""
    return evolve(
        rejection,
        id=clock.new_id(),
        verdict="revert",
        reverts=rejection.id,
        notes=_UNDONE,
        owner=app.owner,
        at=clock.now(),
    )
