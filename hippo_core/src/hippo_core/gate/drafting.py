"""Validates changes against the notes, the evidence and what people have decided before."""

from collections.abc import Sequence
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import journal, logs, pieces, rules, splicing
from hippo_core.gate.changes import Change, RefusedError, StaleError, Submission, digest
from hippo_core.gate.evidence import exhibit
from hippo_core.gate.held import waiting
from hippo_core.gate.ledger import Anchor, Citation, Ledger
from hippo_core.review import Exhibit
from hippo_core.workspace import Workspace

_MAX_EVIDENCE = 12
_MAX_MAINTAINED_EVIDENCE = 200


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

    def drafts(self, submission: Submission, *, approved: bool = False) -> list[Draft]:
        """What a person `approved` need only fit the notes, whoever has edited them since."""
        notes = [change.note for change in submission.changes]
        if not notes or len(set(notes)) < len(notes):
            raise RefusedError("changes that land together must be to different notes")
        try:
            if submission.maintained:
                return [self._maintained(c, submission, approved) for c in submission.changes]
            return [self._draft(rules.tidied(c), submission, approved) for c in submission.changes]
        except HippoError as error:
            raise RefusedError(str(error)) from None

    def _draft(self, change: Change, submission: Submission, approved: bool) -> Draft:
        if not self._workspace.is_note(change.note):
            raise RefusedError(f"{change.note} is not a note")
        before = journal.note_text(self._workspace, change.note)
        if not (
            approved or self._ledger.only_gate_between(change.note, change.seen, digest(before))
        ):
            raise StaleError(f"{change.note} was edited after the proposer read it")
        rules.check_shape(change, before)
        exhibits, citations = self._evidence(change, _MAX_EVIDENCE)
        if submission.wording != "fixed":
            rules.check_evidence(change, exhibits)
        after, anchor = splicing.splice(before or "", change)
        rules.check_wording(change, before or "", after, exhibits)
        rules.check_generated(before or "", after)
        if 2 * len(after) < self._first_sizes.setdefault(change.note, len(before or "")):
            raise RefusedError("with the changes before it, it would remove most of the note")
        return Draft(change, before, after, anchor, exhibits, citations)

    def _maintained(self, change: Change, submission: Submission, approved: bool) -> Draft:
        if not self._workspace.gated.is_note(change.note):
            raise RefusedError(f"{change.note} is not a note")
        before = journal.note_text(self._workspace, change.note)
        after = self._made(change, before) if approved or digest(before) == change.seen else None
        if after is None:
            raise StaleError(f"{change.note} was edited after the proposer read it")
        exhibits, citations = self._evidence(change, _MAX_MAINTAINED_EVIDENCE)
        if submission.wording != "fixed" and not exhibits:
            raise RefusedError("it cites no evidence")
        if submission.wording == "rendered" and any(
            item.origin not in ("human", "agent") for item in exhibits
        ):
            raise RefusedError("only what a person or an agent stated can land without review")
        by_model = submission.wording == "model"
        rules.check_maintained(change, before or "", after, exhibits, by_model=by_model)
        return Draft(change, before, after, Anchor(0), exhibits, citations)

    def _made(self, change: Change, before: str | None) -> str | None:
        if change.kind != "create":
            return None if before is None else pieces.splice(before, change)
        if before is None:
            return change.new
        return logs.with_entry(self._workspace, change.note, before, change.new)

    def _evidence(self, change: Change, limit: int) -> tuple[list[Exhibit], tuple[Citation, ...]]:
        if len(change.evidence) > limit:
            raise RefusedError(f"it cites more than {limit} pieces of evidence")
        found = [exhibit(self._app.index, self._workspace, item) for item in change.evidence]
        return [item for item, _ in found], tuple(item for _, item in found)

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
