"""Validates changes against the notes, the evidence and what people have decided before."""

from collections.abc import Sequence
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import landing, rules, splicing
from hippo_core.gate.changes import Change, RefusedError, StaleError, Submission, digest
from hippo_core.gate.exhibits import exhibit
from hippo_core.gate.held import waiting
from hippo_core.gate.ledger import Anchor, Citation, Ledger
from hippo_core.review import Exhibit
from hippo_core.workspace import Workspace

_MAX_EVIDENCE = 12


class Draft(NamedTuple):
    """A valid change, worked out on the note as it is."""

    change: Change
    before: str | None
    after: str
    anchor: Anchor
    exhibits: Sequence[Exhibit]
    citations: tuple[Citation, ...]


class Drafter:
    """Its methods raise `RefusedError`."""

    def __init__(self, app: Hippo, workspace: Workspace, ledger: Ledger) -> None:
        self._app, self._workspace, self._ledger = app, workspace, ledger
        self._first_sizes: dict[str, int] = {}

    def drafts(self, submission: Submission) -> list[Draft]:
        notes = [change.note for change in submission.changes]
        if not notes or len(set(notes)) < len(notes):
            raise RefusedError("changes that land together must be to different notes")
        try:
            return [self._draft(rules.tidied(change), submission) for change in submission.changes]
        except HippoError as error:
            raise RefusedError(str(error)) from None

    def _draft(self, change: Change, submission: Submission) -> Draft:
        if not self._workspace.is_note(change.note):
            raise RefusedError(f"{change.note} is not a note")
        before = landing.note_text(self._workspace, change.note)
        if not self._ledger.only_gate_between(change.note, change.seen, digest(before)):
            raise StaleError(f"{change.note} was edited after the proposer read it")
        rules.check_shape(change, before)
        if len(change.evidence) > _MAX_EVIDENCE:
            raise RefusedError(f"it cites more than {_MAX_EVIDENCE} pieces of evidence")
        found = [exhibit(self._app.index, self._workspace, item) for item in change.evidence]
        exhibits, citations = [item for item, _ in found], tuple(item for _, item in found)
        if submission.wording != "fixed":
            rules.check_evidence(change, exhibits)
        after, anchor = splicing.splice(before or "", change)
        rules.check_wording(change, before or "", after, exhibits)
        if 2 * len(after) < self._first_sizes.setdefault(change.note, len(before or "")):
            raise RefusedError("with the changes before it, it would remove most of the note")
        return Draft(change, before, after, anchor, exhibits, citations)

    def check_unanswered(self, drafts: Sequence[Draft]) -> None:
        ledger = self._ledger
        held = waiting(self._workspace, ledger, self._app.warn)
        declined = [
            p for r, p in ledger.history() if (r.verdict, r.reviewer) == ("reject", "human")
        ]
        for why, earlier in (
            ("a person reverted the same change", ledger.reverted()),
            ("a person rejected the same change", declined),
            (
                "the same change waits for review",
                [ledger.proposals[i] for h in held for i in h.proposals],
            ),
        ):
            if any(rules.repeats(draft.change, other) for draft in drafts for other in earlier):
                raise RefusedError(why)
