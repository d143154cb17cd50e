"""The recorded changes as a person reads and answers them, on the command line or elsewhere."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Literal, NamedTuple

from attrs import evolve

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import editing, held, pieces, provenance, reopening, reverting
from hippo_core.gate.changes import Change, Misfit, Outcome, RefusedError
from hippo_core.gate.code_evidence import Verified
from hippo_core.gate.drafting import Draft
from hippo_core.gate.following import Follower
from hippo_core.gate.gate import Gate
from hippo_core.gate.journal import note_text
from hippo_core.gate.ledger import PROPOSALS, RECEIPTS, Ledger, Proposal, Receipt
from hippo_core.gate.splicing import without_bom
from hippo_core.history import unique_id
from hippo_core.notes import Note
from hippo_core.review import Verdict
from hippo_core.workspace import Workspace

State = Literal["waiting", "unread", "read", "reverted", "rejected"]


class Recorded(NamedTuple):
    state: State
    proposal: Proposal
    receipt: Receipt | None
    """None while it waits."""
    group: str
    """Shared by the changes that are approved, rejected or reverted as one."""
    reviewer: str
    """Who has judged it so far, joined by `+`."""
    notes: str

    @property
    def id(self) -> str:
        return (self.receipt or self.proposal).id


class Changes:
    """Reads each record once. A server passes its `earlier` one, so that only new ones are read."""

    def __init__(self, app: Hippo, workspace: Workspace, earlier: "Changes | None" = None) -> None:
        self._app, self._workspace = app, workspace
        self._ledger = Ledger(workspace.store, app.warn)
        self._handoffs = provenance.Handoffs(workspace)
        self._trials: dict[str, dict[str, Draft] | Misfit] = {}
        self._verified: Verified = {}
        if earlier and earlier._workspace.root == workspace.root and earlier._lost_no_record():
            self._ledger, self._verified = earlier._ledger, earlier._verified
            self._ledger.refresh()

    def _lost_no_record(self) -> bool:
        """Checking out another branch can take records away."""
        known = {PROPOSALS: list(self._ledger.proposals), RECEIPTS: list(self._ledger.receipts)}
        return all(
            {f"{folder}/{id}.json" for id in ids}.issubset(self._workspace.store.walk(folder))
            for folder, ids in known.items()
        )

    def waiting(self) -> list[Recorded]:
        """What a person has to decide, oldest first."""

        def recorded(id: str, group: str, verdict: Verdict) -> Recorded:
            proposal = self._ledger.proposals[id]
            return Recorded("waiting", proposal, None, group, verdict.reviewer or "", verdict.notes)

        found = held.waiting(self._workspace, self._ledger, self._app.warn)
        return [recorded(id, h.group, h.verdict) for h in found for id in h.proposals]

    def trouble(self, group: str) -> Misfit | None:
        """Why the waiting group can no longer be approved, if so, and what can be done."""
        found = self._tried(group)
        return found if isinstance(found, Misfit) else None

    def _tried(self, group: str) -> dict[str, Draft] | Misfit:
        if group not in self._trials:
            gate, found = self._to_try
            self._trials[group] = gate.tried([item for item in found if item.group == group])
        return self._trials[group]

    @cached_property
    def _to_try(self) -> tuple[Gate, list[held.Held]]:
        """One gate for a whole list, since many answers cite the same commits."""
        found = held.waiting(self._workspace, self._ledger, self._app.warn)
        return Gate(self._app, self._workspace, self._ledger, verified=self._verified), found

    def decided(self) -> list[Recorded]:
        """Every change that was applied or stays rejected, oldest first."""
        rejected = {receipt.id for receipt in self._ledger.rejections()}
        unread = {receipt.id for receipt, _ in held.unread(self._workspace, self._ledger)}
        reverted = {proposal.id for proposal in self._ledger.reverted()}

        def state(receipt: Receipt) -> State:
            if receipt.verdict == "reject":
                return "rejected"
            if receipt.proposal in reverted:
                return "reverted"
            return "unread" if receipt.id in unread else "read"

        return [
            Recorded(state(r), proposal, r, r.group or r.id, r.reviewer, r.notes)
            for r, proposal in self._ledger.history()
            if r.id in rejected or (r.verdict == "confirm" and r.applied)
        ]

    def receipts_of(self, proposal: Proposal) -> list[Receipt]:
        """Oldest first, with the rejections that were undone."""
        return [r for r in self._ledger.receipts.values() if r.proposal == proposal.id]

    def proposals_of(self, ids: Iterable[str]) -> set[str]:
        """The ids, with that of its proposal in place of each receipt's."""
        receipts = self._ledger.receipts
        return {receipts[id].proposal if id in receipts else id for id in ids}

    def why_final(self, rejection: Receipt) -> str | None:
        """Why the rejection cannot be undone, if that is so."""
        return reopening.obstacle(self._ledger, self._rejected, rejection)

    @cached_property
    def _rejected(self) -> list[held.Held]:
        return held.all_rejected(self._workspace, self._app.warn)

    def evidence(self, proposal: Proposal, receipt: Receipt | None) -> list[provenance.Quoted]:
        return list(provenance.quotes(self._app.index, self._handoffs, proposal, receipt))

    def evidence_of(self, group: Iterable[Recorded]) -> list[provenance.Quoted]:
        """Each piece once."""
        return [*dict.fromkeys(q for c in group for q in self.evidence(c.proposal, c.receipt))]

    def trace(self, note: Note) -> list[provenance.Traced]:
        """The standing changes whose text is still in the note, in the note's order."""
        return provenance.trace(self._workspace, self._ledger, note)

    def present_text(self, change: Recorded) -> str:
        """Its note as it is now, unredacted. Empty if that cannot be read."""
        with suppress(HippoError):
            return without_bom(note_text(self._workspace, change.proposal.note) or "")
        return ""

    def in_note(self, change: Recorded) -> tuple[str, str] | None:
        """The present note without the change and with it, unredacted. None if it has no place."""
        proposal, receipt = change.proposal, change.receipt
        if proposal.kind == "create":
            return "", proposal.new
        with suppress(HippoError, RefusedError):
            text = note_text(self._workspace, proposal.note)
            if text is None or not self._workspace.is_markdown(proposal.note):
                return None
            if receipt is None and not isinstance(drafts := self._tried(change.group), Misfit):
                draft = drafts.get(proposal.id)
                old, new = (draft.before or "", draft.after) if draft else (text, text)
                return without_bom(old), without_bom(new)
            if receipt is None or change.state not in ("unread", "read"):
                return without_bom(text), without_bom(_with(text, proposal))
            if (before := pieces.unsplice(text, proposal, receipt)) is None:
                follower = Follower(self._workspace, self._ledger)
                if follower.take_out(receipt, proposal) != [proposal.note]:
                    return None
                before = follower.texts[proposal.note] or ""
            return without_bom(before), without_bom(text)
        return None

    def decide(self, prefix: str, *, approve: bool) -> Outcome:
        """Approve or reject the waiting change whose id starts so, and the rest of its group."""
        # The gate's own lock is given up between the parts of a group.
        with self._app.lock("answers", self._workspace):
            return self._decide(prefix, approve=approve)

    def _decide(self, prefix: str, *, approve: bool) -> Outcome:
        gate = Gate(self._app, self._workspace, verified=self._verified)
        found = held.waiting(self._workspace, gate.ledger, self._app.warn)
        waiting = {id: item for item in found for id in item.proposals}
        id = unique_id(prefix, waiting, "waiting change", "hippo review")
        joined = [item for item in found if item.group == waiting[id].group]
        group = (waiting[id].group if approve else clock.new_id()) if joined[1:] else None
        # One that no longer fits stops the answer before any part of it is applied.
        if group and approve and isinstance(misfit := gate.tried(joined), Misfit):
            raise misfit.error()
        outcomes = []
        for item in joined:
            outcomes.append(gate.decide(item, approve=approve, group=group))
            if outcomes[-1].status == "stale":
                raise HippoError(f"{outcomes[-1].detail}; try again")
        return evolve(
            outcomes[0],
            proposals=tuple(id for outcome in outcomes for id in outcome.proposals),
            receipts=tuple(id for outcome in outcomes for id in outcome.receipts),
            diff="\n".join(outcome.diff for outcome in outcomes if outcome.diff),
        )

    def reopen(self, prefix: str) -> Outcome:
        """Undo a person's rejection, so that the change waits again with the rest of its group."""
        with self._app.lock("answers", self._workspace):
            return reopening.reopen(self._app, self._workspace, prefix)

    def mark_read(self, prefix: str) -> Receipt:
        """With the rest of its group."""
        receipt = self._ledger.find_receipt(prefix)
        unread = (other for other, _ in held.unread(self._workspace, self._ledger))
        for each in [receipt, *(r for r in unread if r.group and r.group == receipt.group)]:
            held.mark_read(self._workspace, each, self._app.owner)
        return receipt

    def revert(self, prefix: str, *, force: bool = False) -> Outcome:
        return reverting.revert(self._app, self._workspace, prefix, force=force)


def grouped(changes: Iterable[Recorded]) -> list[list[Recorded]]:
    """One answer covers a whole group, so a person must see it whole."""
    groups: dict[str, list[Recorded]] = {}
    for change in changes:
        groups.setdefault(change.group, []).append(change)
    return list(groups.values())


def _with(text: str, p: Proposal) -> str:
    change = Change(p.note, p.kind, p.new, p.before_hash, p.old, pieces=p.pieces)
    if not all(piece.edit for piece in p.pieces):
        return pieces.splice(text, change)
    for edit in editing.edits_of(change):
        text, _ = editing.make(text, edit)
    return text
