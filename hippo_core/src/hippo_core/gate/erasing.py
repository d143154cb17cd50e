"""Takes what a person forgot out of the record of changes. It leaves the notes as they are."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

from attrs import evolve

from hippo_core import records
from hippo_core.app import Hippo
from hippo_core.gate import journal
from hippo_core.gate.changes import digest
from hippo_core.gate.held import Held, all_held, all_rejected
from hippo_core.gate.ledger import (
    PROPOSALS,
    RECEIPTS,
    Anchor,
    Ledger,
    Piece,
    Proposal,
    Receipt,
    proposal_hash,
)
from hippo_core.scrubber import MARK
from hippo_core.storage import FORGOTTEN
from hippo_core.stored_data import clean_file, holds_text
from hippo_core.workspace import Workspace

_Clean = Callable[[str], str]


def erase_sources(app: Hippo, workspace: Workspace, sources: Collection[str]) -> None:
    """A change that stands keeps what its undo needs. Any other that cites them goes whole."""
    with _ledger(app, workspace) as ledger:
        for held in all_held(workspace, app.warn):
            if any(change.cites(sources) for change in held.submission.changes):
                _withdraw(workspace, ledger, held)
        for held in all_rejected(workspace, app.warn):
            if any(change.cites(sources) for change in held.submission.changes):
                workspace.store.delete(held.rejected_path)
        standing = {proposal.id for _, proposal in ledger.standing()}
        for proposal, receipts in _with_receipts(ledger):
            if not proposal.cites(sources):
                continue
            if proposal.id in standing:
                # A model may have quoted its evidence in any of these.
                silent = [evolve(receipt, notes=FORGOTTEN, quotes=()) for receipt in receipts]
                _rewrite(workspace, ledger, evolve(proposal, reason=FORGOTTEN), silent)
            else:
                _remove(workspace, proposal, receipts)


def withdraw_held(app: Hippo, workspace: Workspace, clean: _Clean) -> None:
    """Those that have the text. What a person approves must be what the reviewers saw."""
    for held in all_held(workspace, app.warn):
        if holds_text(held, clean):
            with _ledger(app, workspace) as ledger:
                _withdraw(workspace, ledger, held)
            app.warn(f"withdrew the held change {held.proposals[0]}, which had the erased text")
    for held in all_rejected(workspace, app.warn):
        if holds_text(held, clean):
            with app.lock("notes", workspace):
                workspace.store.delete(held.rejected_path)


def erase_text(app: Hippo, workspace: Workspace, clean: _Clean) -> None:
    withdraw_held(app, workspace, clean)
    with _ledger(app, workspace) as ledger:
        for proposal, receipts in _with_receipts(ledger):
            snapshot = workspace.store.read(journal.snapshot_path(proposal.id, proposal.note))
            note = (snapshot or b"").decode(errors="replace")
            cleaned, answers = _cleaned(proposal, receipts, clean, note)
            # The mark alone tells of a run that was killed between a proposal and its receipts.
            if (cleaned, answers) != (proposal, receipts) or MARK in str(proposal):
                _rewrite(workspace, ledger, cleaned, answers)
        for path in workspace.store.walk(journal.SNAPSHOTS):
            clean_file(workspace.store, path, clean)


@contextmanager
def _ledger(app: Hippo, workspace: Workspace) -> Iterator[Ledger]:
    with app.lock("notes", workspace):
        if not workspace.dormant:
            journal.recover(workspace, app.warn)
        yield Ledger(workspace.store, app.warn)


def _with_receipts(ledger: Ledger) -> list[tuple[Proposal, list[Receipt]]]:
    receipts = defaultdict(list)
    for receipt in ledger.receipts.values():
        receipts[receipt.proposal].append(receipt)
    return [(proposal, receipts[id]) for id, proposal in ledger.proposals.items()]


def _withdraw(workspace: Workspace, ledger: Ledger, held: Held) -> None:
    answered = {r.proposal for r in ledger.receipts.values() if r.verdict == "confirm"}
    answered |= {r.proposal for r in ledger.rejections()}
    for proposal, receipts in _with_receipts(ledger):
        if proposal.id in held.proposals and proposal.id not in answered:
            _remove(workspace, ledger.proposals.pop(proposal.id), receipts)
    workspace.store.delete(held.path)


def _remove(workspace: Workspace, proposal: Proposal, receipts: Sequence[Receipt]) -> None:
    # A revert goes last, or the change would seem to stand again after a crash.
    for receipt in sorted(receipts, key=lambda receipt: receipt.verdict == "revert"):
        if receipt.snapshot:
            workspace.store.delete(receipt.snapshot)
        workspace.store.delete(f"{RECEIPTS}/{receipt.id}.json")
    workspace.store.delete(f"{PROPOSALS}/{proposal.id}.json")


def _rewrite(
    workspace: Workspace, ledger: Ledger, proposal: Proposal, receipts: Sequence[Receipt]
) -> None:
    """The receipts are made to vouch for the proposal as it now reads."""
    path = f"{PROPOSALS}/{proposal.id}.json"
    if proposal != ledger.proposals[proposal.id]:
        workspace.store.write(path, records.dump(proposal))
    stored = proposal_hash(workspace.store.read(path) or b"")
    for receipt in receipts:
        receipt = evolve(receipt, proposal_hash=stored)
        if proposal.kind == "create" and receipt.verdict == "confirm" and not receipt.before_hash:
            receipt = evolve(receipt, after_hash=digest(proposal.new))
        if receipt != ledger.receipts[receipt.id]:
            journal.save_receipt(workspace, receipt)


def _cleaned(
    proposal: Proposal, receipts: Sequence[Receipt], clean: _Clean, note: str
) -> tuple[Proposal, list[Receipt]]:
    clean_note = clean(note)

    def context(text: str) -> str:
        """It may hold just a part of the text, which only the note around it shows."""
        return "" if text in note and text not in clean_note else clean(text)

    def anchor(old: Anchor) -> Anchor:
        before, after = context(old.before), context(old.after)
        return evolve(old, before=before, after=after, opened=clean(old.opened))

    def piece(p: Piece) -> Piece:
        old, new, heading = map(clean, (p.old, p.new, p.heading))
        return evolve(p, old=old, new=new, heading=heading, anchor=anchor(p.anchor))

    pieces = tuple(map(piece, proposal.pieces))
    texts = {name: clean(getattr(proposal, name)) for name in ("old", "new", "reason")}
    cited = tuple(evolve(c, quote=c.quote and clean(c.quote)) for c in proposal.evidence)
    return evolve(proposal, pieces=pieces, evidence=cited, **texts), [  # type: ignore[arg-type]
        evolve(
            receipt,
            notes=clean(receipt.notes),
            quotes=tuple(map(clean, receipt.quotes)),
            anchor=receipt.anchor and anchor(receipt.anchor),
            pieces=tuple(map(piece, receipt.pieces)),
        )
        for receipt in receipts
    ]
