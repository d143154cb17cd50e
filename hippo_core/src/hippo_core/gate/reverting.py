"""Undoes one change."""

from attrs import evolve

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import journal, logs, pieces, splicing
from hippo_core.gate.changes import Outcome, digest
from hippo_core.gate.gate import Gate
from hippo_core.gate.ledger import Ledger, Proposal, Receipt
from hippo_core.text import with_lf
from hippo_core.workspace import Workspace


def revert(app: Hippo, workspace: Workspace, prefix: str, *, force: bool = False) -> Outcome:
    """Apply the change's inverse. Where that fails, `force` restores the snapshot."""
    gate = Gate(app, workspace)
    with gate.writing():
        ledger = gate.ledger
        receipt = ledger.find_receipt(prefix)
        _check_revertible(ledger, receipt)
        together = [
            (other, proposal)
            for other, proposal in ledger.standing()
            if other.id == receipt.id or (receipt.group and other.group == receipt.group)
        ]
        writes, diffs = [], []
        for other, proposal in together:
            _check_revertible(ledger, other)
            present = journal.note_text(workspace, proposal.note)
            text, how = _log_without(workspace, ledger, proposal, present) or _without(
                workspace, other, proposal, present, force=force
            )
            writes.append(
                journal.Write(
                    proposal.note, text, _undoing(app, other, proposal, present, text, how)
                )
            )
            diffs.append(splicing.diff(proposal.note, present, text))
        if not journal.write_all(workspace, writes):
            raise HippoError("the note was edited just now; run the same command again")
    proposals, receipts = zip(*((w.receipt.proposal, w.receipt.id) for w in writes), strict=True)
    return Outcome("applied", writes[0].receipt.notes, proposals, receipts, "\n".join(diffs))


def _check_revertible(ledger: Ledger, receipt: Receipt) -> None:
    if receipt.verdict == "revert":
        raise HippoError(f"{receipt.id} is itself a revert; edit the note to bring the text back")
    if not receipt.applied:
        raise HippoError(f"{receipt.id} changed no note, so there is nothing to revert")
    if mismatch := ledger.mismatch(receipt):
        raise HippoError(f"{mismatch}; restore the file from git")
    if any(proposal.id == receipt.proposal for proposal in ledger.reverted()):
        raise HippoError(f"{receipt.id} is already reverted; see `hippo show receipt {receipt.id}`")


def _log_without(
    workspace: Workspace, ledger: Ledger, proposal: Proposal, present: str | None
) -> tuple[str, str] | None:
    if proposal.kind != "create" or not present or len(ledger.standing(proposal.note)) < 2:
        return None
    text = logs.without_entry(workspace, proposal.note, present, proposal.new)
    return (text, "Removed the change's entry, and kept the others.") if text else None


def _without(
    workspace: Workspace, receipt: Receipt, proposal: Proposal, present: str | None, *, force: bool
) -> tuple[str | None, str]:
    if not workspace.gated.is_note(proposal.note):
        raise HippoError(
            f"{receipt.id} names {proposal.note}, which is not a note; nothing changed"
        )
    if proposal.kind == "create":
        if force and _is_mostly_other(present or "", proposal.new):
            raise HippoError(
                f"most of {proposal.note} is not that change's work; edit or delete it yourself"
            )
        if force or with_lf(present or "") == proposal.new:
            return None, "Removed the note that the change created."
    elif present is not None:
        inverse = _inverse(workspace, receipt, proposal, present)
        if inverse is not None:
            return inverse, "Applied the inverse of the change."
    text = _snapshot(workspace, proposal)
    if digest(text) != receipt.before_hash:
        raise HippoError(
            f"{proposal.note} no longer holds the change as it was made, and its snapshot is "
            "not on this machine; edit the note, or find the old text with `git log -p`"
        )
    if not force:
        raise HippoError(
            f"{proposal.note} no longer holds the change as it was made; edit the note, or add "
            "--force to restore the whole note as it was before, without any later edits"
        )
    return text, "Restored the snapshot."


def _inverse(
    workspace: Workspace, receipt: Receipt, proposal: Proposal, present: str
) -> str | None:
    if digest(present) == receipt.after_hash:
        exact = pieces.unsplice(present, proposal, receipt.anchor, untouched=True)
        if digest(exact) != receipt.before_hash:
            # An anchor cannot tell CR from LF in a note that has both.
            exact = _snapshot(workspace, proposal)
        if exact is not None and digest(exact) == receipt.before_hash:
            return exact
    return pieces.unsplice(present, proposal, receipt.anchor, untouched=False)


def _snapshot(workspace: Workspace, proposal: Proposal) -> str | None:
    data = workspace.store.read(journal.snapshot_path(proposal.id, proposal.note))
    return None if data is None else data.decode(errors="replace")


def _is_mostly_other(present: str, created: str) -> bool:
    """Anyone can write a record that claims to have created a person's note."""
    words, claimed = present.split(), set(created.split())
    return 2 * sum(word in claimed for word in words) < len(words)


def _undoing(
    app: Hippo,
    receipt: Receipt,
    proposal: Proposal,
    present: str | None,
    text: str | None,
    how: str,
) -> Receipt:
    id = clock.new_id()
    return evolve(
        receipt,
        id=id,
        verdict="revert",
        reverts=receipt.id,
        before_hash=digest(present),
        after_hash=digest(text),
        snapshot=journal.snapshot_path(id, proposal.note),
        reviewer="human",
        notes=how,
        owner=app.owner,
        at=clock.now(),
        applied=None,
        invocation=None,
        anchor=None,
        quotes=(),
    )
