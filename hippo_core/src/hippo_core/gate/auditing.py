"""Names the shared records that are damaged, or that the gate cannot have written."""

from collections.abc import Iterator

from hippo_core.errors import HippoError
from hippo_core.gate.journal import is_in_reach
from hippo_core.gate.ledger import PROPOSALS, RECEIPTS, Ledger, Proposal
from hippo_core.workspace import Workspace


def audit(workspace: Workspace) -> Iterator[tuple[str, str]]:
    """The path of each such record, and what is wrong with it."""
    damaged: list[str] = []
    ledger = Ledger(workspace.store, damaged.append)
    for receipt in ledger.receipts.values():
        try:
            mismatch = ledger.mismatch(receipt)
        except HippoError as error:
            mismatch = str(error)
        if mismatch:
            yield f"{RECEIPTS}/{receipt.id}.json", f"{mismatch}; restore it from git"
    for proposal in ledger.proposals.values():
        if not _may_be_changed(workspace, proposal):
            advice = "remove it and its receipts, or correct notes_dir"
            what = f"names {proposal.note}, which is not a note; {advice}"
            yield f"{PROPOSALS}/{proposal.id}.json", what
    for message in damaged:
        path, found, what = message.partition(".json ")
        yield (f"{path}.json", what) if found else (".hippo", message)


def _may_be_changed(workspace: Workspace, proposal: Proposal) -> bool:
    try:
        workspace.store.exists(proposal.note)
    except HippoError:
        return False
    return is_in_reach(workspace, proposal.note, proposal.kind)
