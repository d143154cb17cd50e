"""Undoes one change."""

from collections.abc import Sequence

from attrs import evolve

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import journal, logs, pieces, splicing
from hippo_core.gate.changes import Outcome, digest
from hippo_core.gate.following import Follower
from hippo_core.gate.gate import Gate
from hippo_core.gate.ledger import Ledger, Proposal, Receipt
from hippo_core.text import with_lf
from hippo_core.workspace import Workspace

_INVERTED = "Applied the inverse of the change."
_REMOVED = "Removed the note that the change created."
_FORCING = "add --force to restore the whole note as it was before, without any later edits"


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
        for other, _ in together:
            _check_revertible(ledger, other)
        follower = Follower(workspace, ledger)
        undone = _undo(workspace, ledger, follower, together, force=force)
        writes, diffs = [], {}
        for other, note, how in undone:
            present, text = journal.note_text(workspace, note), follower.text(note)
            writes.append(journal.Write(note, text, _undoing(app, other, note, present, text, how)))
            diffs[note] = splicing.diff(note, present, text)
        if not journal.write_all(workspace, writes):
            raise HippoError("the note was edited just now; run the same command again")
    app.warn_if_not_at_hand(workspace.root)
    proposals, receipts = zip(*((w.receipt.proposal, w.receipt.id) for w in writes), strict=True)
    diff = "\n".join(diffs.values())
    return Outcome("applied", writes[0].receipt.notes, proposals, receipts, diff)


def _check_revertible(ledger: Ledger, receipt: Receipt) -> None:
    if receipt.reviewer == "human" and receipt in ledger.rejections():
        raise HippoError(
            f"{receipt.id} is a rejection, so there is nothing to revert; "
            f"undo it with `hippo review --reopen {receipt.id}`"
        )
    if receipt.verdict == "revert" and receipt.applied:
        raise HippoError(f"{receipt.id} is itself a revert; edit the note to bring the text back")
    if not receipt.applied:
        raise HippoError(f"{receipt.id} changed no note, so there is nothing to revert")
    if mismatch := ledger.mismatch(receipt):
        raise HippoError(f"{mismatch}; restore the file from git")
    if any(proposal.id == receipt.proposal for proposal in ledger.reverted()):
        raise HippoError(f"{receipt.id} is already reverted; see `hippo show receipt {receipt.id}`")


def _undo(
    workspace: Workspace,
    ledger: Ledger,
    follower: Follower,
    together: Sequence[tuple[Receipt, Proposal]],
    *,
    force: bool,
) -> list[tuple[Receipt, str, str]]:
    """Takes the changes out of the follower's texts. Says of each in which notes, and how."""
    created = [(receipt, proposal) for receipt, proposal in together if proposal.kind == "create"]
    undone = []
    for receipt, proposal in together:
        if not journal.is_in_reach(workspace, proposal.note, proposal.kind):
            raise HippoError(
                f"{receipt.id} names {proposal.note}, which is not a note; nothing changed"
            )
    # A new note gives up its own lessons before a section that it took in goes back.
    emptied = {p.id: bool(p.pieces and follower.take_out(r, p)) for r, p in created}
    for receipt, proposal in together:
        if proposal.kind != "create":
            notes, how = _invert(workspace, ledger, follower, receipt, proposal, force=force)
            undone += [(receipt, note, how) for note in notes]
    for receipt, proposal in created:
        note, present = proposal.note, follower.text(proposal.note)
        if emptied[proposal.id] and splicing.plain(present or "") == proposal.pieces[0].new:
            text, how = None, _REMOVED
        elif emptied[proposal.id] and len(proposal.pieces) > 1 and not _takes_in(together, note):
            text, how = present, "Removed the change's lessons, and kept the rest of the note."
        else:
            text, how = _log_without(workspace, ledger, proposal, present) or _uncreated(
                workspace, proposal, force=force
            )
        follower.texts[note] = text
        undone.append((receipt, note, how))
    return undone


def _takes_in(together: Sequence[tuple[Receipt, Proposal]], note: str) -> bool:
    return any(piece.moved_to == note for _, proposal in together for piece in proposal.pieces)


def _log_without(
    workspace: Workspace, ledger: Ledger, proposal: Proposal, present: str | None
) -> tuple[str, str] | None:
    if not present or len(ledger.standing(proposal.note)) < 2:
        return None
    text = logs.without_entry(workspace, proposal.note, present, proposal.new)
    return (text, "Removed the change's entry, and kept the others.") if text else None


def _uncreated(workspace: Workspace, proposal: Proposal, *, force: bool) -> tuple[None, str]:
    present = journal.note_text(workspace, proposal.note) or ""
    if force and _is_mostly_other(present, proposal.new):
        raise HippoError(
            f"most of {proposal.note} is not that change's work; edit or delete it yourself"
        )
    if not force and with_lf(present) != proposal.new:
        raise _needs_force(proposal)
    return None, _REMOVED


def _invert(
    workspace: Workspace,
    ledger: Ledger,
    follower: Follower,
    receipt: Receipt,
    proposal: Proposal,
    *,
    force: bool,
) -> tuple[list[str], str]:
    note, present = proposal.note, follower.text(proposal.note)
    snapshot = _snapshot(workspace, proposal)
    if digest(snapshot) != receipt.before_hash:
        snapshot = None
    exact = None
    if present is not None and digest(present) == receipt.after_hash:
        # An anchor cannot tell CR from LF in a note that has both.
        exact = pieces.unsplice(present, proposal, receipt)
        exact = snapshot if exact is None else exact
    if exact is not None and not any(piece.moved_to for piece in proposal.pieces):
        follower.texts[note] = exact
        return [note], _INVERTED
    if notes := follower.take_out(receipt, proposal):
        if exact is not None and with_lf(exact) == with_lf(follower.text(note) or ""):
            follower.texts[note] = exact
        return notes, _INVERTED
    if force and snapshot is not None:
        follower.texts[note] = snapshot
        return [note], "Restored the snapshot."
    if later := _in_the_way(workspace, ledger, receipt, proposal):
        commands = ", then ".join(f"`hippo revert {id}`" for id in later)
        forcing = "" if snapshot is None else f". Or {_FORCING}"
        raise HippoError(
            f"{note} no longer holds the change as it was made, since a later change reworded "
            f"it; first run {commands}{forcing}"
        )
    if all(follower.went_with_its_line(note, piece) for piece in pieces.parts(proposal, receipt)):
        raise HippoError(f"what {receipt.id} wrote has left {note}, so there is nothing to revert")
    if snapshot is None:
        raise HippoError(
            f"{note} no longer holds the change as it was made, and its snapshot is "
            "not on this machine; edit the note, or find the old text with `git log -p`"
        )
    raise _needs_force(proposal)


def _in_the_way(
    workspace: Workspace, ledger: Ledger, receipt: Receipt, proposal: Proposal
) -> list[str]:
    """The later changes without which this one could be reverted, newest first."""

    def frees(others: Sequence[tuple[Receipt, Proposal]]) -> bool:
        trial = Follower(workspace, ledger)
        for other in others:
            trial.take_out(*other)
        return trial.take_out(receipt, proposal) is not None

    homes = Follower(workspace, ledger).homes(proposal.note)
    later = [
        (r, p)
        for r, p in reversed(ledger.standing())
        if r.id > receipt.id and p.kind == "replace" and p.note in homes
    ]
    if not frees(later):
        return []
    for other in list(later):
        if frees(fewer := [change for change in later if change is not other]):
            later = fewer
    return [other.id for other, _ in later]


def _needs_force(proposal: Proposal) -> HippoError:
    return HippoError(
        f"{proposal.note} no longer holds the change as it was made; edit the note, or {_FORCING}"
    )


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
    note: str,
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
        snapshot=journal.snapshot_path(id, note),
        reviewer="human",
        notes=how,
        owner=app.owner,
        at=clock.now(),
        applied=None,
        invocation=None,
        anchor=None,
        quotes=(),
        pieces=(),
        evidence_at=None,
    )
