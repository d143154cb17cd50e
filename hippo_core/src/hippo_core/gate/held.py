"""Changes that wait for a person, and the marks that people leave on changes they have read."""

from collections.abc import Callable
from datetime import datetime
from operator import attrgetter

from attrs import evolve, frozen

from hippo_core import clock, records
from hippo_core.errors import HippoError
from hippo_core.gate.changes import Submission
from hippo_core.gate.editing import edits_of
from hippo_core.gate.ledger import Ledger, Proposal, Receipt
from hippo_core.gate.pieces import displayed
from hippo_core.review import Verdict
from hippo_core.workspace import HELD, Workspace

_REVIEWS = ".hippo/reviews"
_REJECTED = ".hippo/local/rejected"


@frozen
class Held:
    proposals: tuple[str, ...]
    submission: Submission
    verdict: Verdict
    """What the other reviewers said."""
    joins: str = ""

    @property
    def group(self) -> str:
        """The same for all that get one answer."""
        return self.joins or self.proposals[0]

    @property
    def path(self) -> str:
        return f"{HELD}/{self.proposals[0]}.json"

    @property
    def rejected_path(self) -> str:
        """Where it is kept once a person has rejected it, so that they can undo that."""
        return f"{_REJECTED}/{self.proposals[0]}.json"

    def joined_by(self, later: "Held") -> "Held | None":
        """Both as one, if the later one corrects the same thing in other files."""
        own, more = self.submission.changes, later.submission.changes
        edits = [edit for change in more for edit in edits_of(change)]
        known = {(edit.old, edit.new) for change in own for edit in edits_of(change)}
        if (
            self.submission.maintained
            or evolve(later.submission, changes=own) != self.submission
            or later.verdict.reviewer != self.verdict.reviewer
            or {change.note for change in own} & {change.note for change in more}
            or any(edit.kind != "replace" or edit.moves_to for edit in edits)
            or not known.issuperset((edit.old, edit.new) for edit in edits)
        ):
            return None
        submission = evolve(self.submission, changes=own + more)
        return evolve(self, proposals=self.proposals + later.proposals, submission=submission)


@frozen
class _Mark:
    receipt: str
    owner: str
    at: datetime


def all_held(workspace: Workspace, warn: Callable[[str], None]) -> list[Held]:
    found = records.load_all(Held, workspace.store, HELD, warn)
    return [held for held in found if held.proposals]


def all_rejected(workspace: Workspace, warn: Callable[[str], None]) -> list[Held]:
    found = records.load_all(Held, workspace.store, _REJECTED, warn)
    return [held for held in found if held.proposals]


def waiting(workspace: Workspace, ledger: Ledger, warn: Callable[[str], None]) -> list[Held]:
    # A crash can leave the file of a change that was decided.
    decided = {r.proposal for r in ledger.receipts.values() if r.applied}
    decided |= {r.proposal for r in ledger.rejections()}
    return [
        held
        for held in all_held(workspace, warn)
        if all(id in ledger.proposals and id not in decided for id in held.proposals)
        and _is_as_shown(held, ledger, warn)
    ]


def _is_as_shown(held: Held, ledger: Ledger, warn: Callable[[str], None]) -> bool:
    """A person reads the proposals, but what lands on approval is the submission."""
    parts = attrgetter("note", "kind", "old", "new", "pieces")
    changes = held.submission.changes
    if [parts(ledger.proposals[id]) for id in held.proposals] == list(map(parts, changes)) and all(
        displayed(c.pieces) == (c.old, c.new) for c in changes if c.pieces and c.kind != "create"
    ):
        return True
    warn(f"{held.path} is not the change that its proposal shows; remove it")
    return False


def unread(workspace: Workspace, ledger: Ledger) -> list[tuple[Receipt, Proposal]]:
    """Standing changes that no person has approved or marked."""
    marks = set(workspace.store.walk(_REVIEWS))
    return [
        (receipt, proposal)
        for receipt, proposal in ledger.standing()
        if f"{_REVIEWS}/{receipt.id}.json" not in marks
        and "human" not in receipt.reviewer.split("+")
    ]


def mark_read(workspace: Workspace, receipt: Receipt, owner: str) -> None:
    if not receipt.applied or receipt.verdict != "confirm":
        raise HippoError(
            f"receipt {receipt.id} applied no change; `hippo review` lists those that did"
        )
    path = f"{_REVIEWS}/{receipt.id}.json"
    records.refuse_newer(workspace.store, path)
    if not workspace.store.exists(path):
        workspace.store.write(path, records.dump(_Mark(receipt.id, owner, clock.now())))
