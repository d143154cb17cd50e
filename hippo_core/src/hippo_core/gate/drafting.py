"""Validates changes against the notes, the evidence and what people have decided before."""

from collections.abc import Sequence
from datetime import datetime
from itertools import product
from typing import NamedTuple

from attrs import evolve

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import documents, editing, flags, journal, logs, pieces, rules
from hippo_core.gate.changes import Change, EarlyError, RefusedError, StaleError, Submission, digest
from hippo_core.gate.code_evidence import CodeEvidence, Verified
from hippo_core.gate.evidence import exhibit
from hippo_core.gate.following import Follower
from hippo_core.gate.held import waiting
from hippo_core.gate.ledger import Anchor, Citation, Ledger, Piece, Proposal
from hippo_core.gate.reviewing import reviewer_names
from hippo_core.review import Exhibit, Kind
from hippo_core.workspace import Workspace

MAX_EVIDENCE = 12
_MAX_MAINTAINED_EVIDENCE = 200


class Draft(NamedTuple):
    """All that a submission does to one note, found valid and worked out on the note as it is."""

    change: Change
    before: str | None
    after: str
    anchor: Anchor
    exhibits: Sequence[Exhibit]
    citations: tuple[Citation, ...]
    shifted: tuple[Piece, ...] = ()
    """The pieces of a change that waited, if they now land elsewhere than was proposed."""

    @property
    def evidence_at(self) -> datetime | None:
        """When the newest of its evidence was said. None if some has no time, as a memory."""
        times = [clock.parse_time(item.ts) for item in self.exhibits if item.ts]
        return max(times) if 0 < len(times) == len(self.exhibits) else None


class Drafter:
    """Its methods raise `RefusedError`."""

    def __init__(
        self, app: Hippo, workspace: Workspace, ledger: Ledger, verified: Verified
    ) -> None:
        self._app, self._workspace, self._ledger = app, workspace, ledger
        self.code = CodeEvidence(app, workspace, verified)
        self._first_sizes: dict[str, int] = {}
        self._sections: dict[Change, str] = {}
        """What each move takes along. It stays what the reviewers saw."""

    def drafts(
        self, submission: Submission, *, approved: bool = False, after: Sequence[Draft] = ()
    ) -> list[Draft]:
        """What a person `approved` need only fit the notes, whoever has edited them since.

        The notes are taken to be as they would be `after` those drafts.
        """
        changes = submission.changes
        if not changes or (submission.maintained and len({c.note for c in changes}) < len(changes)):
            raise RefusedError("whole texts that land together must be of different notes")
        try:
            if submission.maintained:
                return [self._maintained(c, submission, approved) for c in changes]
            return self._edited(submission, approved, {d.change.note: d.after for d in after})
        except HippoError as error:
            raise RefusedError(str(error)) from None

    def _edited(self, submission: Submission, approved: bool, due: dict[str, str]) -> list[Draft]:
        before: dict[str, str | None] = {}
        for change in submission.changes:
            if change.note not in before:
                before[change.note] = due.get(change.note) or self._as_seen(
                    change, submission, approved
                )
        texts, listed = dict(before), set(filter(self._workspace.is_document, before))
        edits: dict[str, list[Change]] = {note: [] for note in texts}
        made: dict[str, list[Piece]] = {note: [] for note in texts}
        for edit in _in_order(submission.changes):
            text = texts[edit.note]
            edit = self._settled(rules.tidied(edit), text or "")
            documents.check_correction(self._workspace, edit, submission)
            rules.check_shape(edit, text, is_document=edit.note in listed)
            limit = _MAX_MAINTAINED_EVIDENCE if approved else MAX_EVIDENCE
            exhibits, _ = self._evidence(edit, limit)
            if submission.wording != "fixed":
                rules.check_evidence(edit, exhibits)
            after, new_pieces = editing.make(text or "", edit)
            rules.check_wording(edit, text or "", after, exhibits)
            rules.check_generated(text or "", after)
            if edit.moves_to:
                if before.get(edit.moves_to, "") is not None or not texts[edit.moves_to]:
                    raise RefusedError("a section moves only to a note that is made with it")
                texts[edit.moves_to] = f"{texts[edit.moves_to]}\n{edit.old}\n"
            texts[edit.note] = after
            edits[edit.note].append(edit)
            made[edit.note] += new_pieces
        drafts = []
        for note, proposed in {change.note: change for change in submission.changes}.items():
            after = texts[note] or ""
            if note not in listed:
                self._check_loss(note, before[note] or "", texts)
            change = editing.as_recorded(edits[note], made[note], after)
            if proposed.pieces and (change.old, change.new) != (proposed.old, proposed.new):
                raise RefusedError(f"{note} would not read as was proposed")
            shifted = change.pieces if proposed.pieces not in ((), change.pieces) else ()
            evidence = self._evidence(change, _MAX_MAINTAINED_EVIDENCE)
            anchor = made[note][0].anchor
            drafts.append(Draft(change, before[note], after, anchor, *evidence, shifted))
        return drafts

    def _as_seen(self, change: Change, submission: Submission, approved: bool) -> str | None:
        note = change.note
        documents.check_place(self._workspace, change, submission)
        text = journal.note_text(self._workspace, note)
        if change.kind == "create" and (change.heading or change.pieces):
            rules.check_name_is_free(note, self._workspace.note_paths())
        if change.kind == "append" and change.seen is None and text is None:
            return self._awaited(note, submission, approved)
        if approved or self._ledger.only_gate_between(note, change.seen, digest(text)):
            return text
        if change.kind == "append" and change.seen is None:
            raise RefusedError(f"{note} is not the note that the proposer started")
        raise StaleError(f"{note} was edited after the proposer read it")

    def _awaited(self, note: str, submission: Submission, approved: bool) -> str:
        """Where a person decides everything, a lesson can wait with the note that it is for."""
        for proposal in self._waiting():
            if (proposal.note, proposal.kind) == (note, "create"):
                if approved:
                    raise EarlyError(f"{note} is not started until you approve {proposal.id}")
                if "human" in reviewer_names(self._app, self._workspace, submission.wording):
                    return proposal.new
        raise RefusedError(f"{note} was not started")

    def _settled(self, edit: Change, text: str) -> Change:
        """With what only the note can tell: the text of a section, or the place for a flag."""
        if edit.moves_to:
            if edit not in self._sections:
                self._sections[edit] = edit.old or editing.section_to_move(text, edit.heading)
            return evolve(edit, old=self._sections[edit])
        is_flag = edit.kind == "replace" and flags.is_flag(edit.old, edit.new)
        return flags.placed(evolve(edit, everywhere=False), text) if is_flag else edit

    def _check_loss(self, note: str, before: str, texts: dict[str, str | None]) -> None:
        moved = sum(
            # Its line ends may have been CRLF.
            len(section) + section.count("\n")
            for move, section in self._sections.items()
            if move.note == note
            and (move.moves_to in texts or self._workspace.holds(move.moves_to))
        )
        if 2 * len(texts[note] or "") < self._first_sizes.setdefault(note, len(before)) - moved:
            raise RefusedError("with the changes before it, it would remove most of the note")

    def _maintained(self, change: Change, submission: Submission, approved: bool) -> Draft:
        documents.check_place(self._workspace, change, submission)
        documents.check_correction(self._workspace, change, submission)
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
        found = [
            self.code.exhibit(item)
            if item.is_of_code
            else exhibit(self._app.index, self._workspace, item)
            for item in change.evidence
        ]
        return [item for item, _ in found], tuple(item for _, item in found)

    def _waiting(self) -> list[Proposal]:
        held = waiting(self._workspace, self._ledger, self._app.warn)
        return [self._ledger.proposals[id] for item in held for id in item.proposals]

    def check_unanswered(self, drafts: Sequence[Draft]) -> None:
        ledger = self._ledger
        by_people = {r.proposal for r in ledger.rejections() if r.reviewer == "human"}
        declined = [p for p in ledger.proposals.values() if p.id in by_people]
        changes: list[Change | Proposal] = [draft.change for draft in drafts]
        started = {
            change.note
            for change in (*changes, *ledger.proposals.values())
            if change.kind == "create" and change.pieces
        }
        homes = Follower(self._workspace, ledger).homes
        for why, earlier, follows_moves in (
            ("a person reverted the same change", ledger.reverted(), True),
            ("a person rejected the same change", declined, True),
            ("the same change waits for review", self._waiting(), False),
        ):
            for change, other in product(changes, earlier):
                kinds: tuple[Kind, ...] = ()
                if change.note.casefold() == other.note.casefold():
                    kinds = ("append", "replace", "create")
                elif follows_moves and change.note in homes(other.note):
                    kinds = ("append", "replace")
                elif started & {change.note, other.note}:
                    # A lesson that was turned down is no better for standing in a new note.
                    kinds = ("append",)
                edits = product(_edits(change), _edits(other)) if kinds else ()
                if any(edit.kind in kinds and rules.repeats(edit, was) for edit, was in edits):
                    raise RefusedError(why)


def _in_order(changes: Sequence[Change]) -> list[Change]:
    """A note that waited has its later edits with it, but the section that it takes comes first."""
    edits = [edit for change in changes for edit in editing.edits_of(change)]
    filled = {edit.moves_to for edit in edits}
    return sorted(edits, key=lambda edit: edit.note in filled and edit.kind != "create")


def _edits(change: Change | Proposal) -> Sequence[Piece]:
    whole = Piece(change.old, change.new, Anchor(0), change.kind)
    return [piece for piece in change.pieces if piece.edit] or [whole]
