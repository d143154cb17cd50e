"""Takes a change from its submission to its receipt."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from attrs import evolve

from hippo_core import clock, records
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import documents, journal, precedence, reviewing, splicing
from hippo_core.gate.changes import (
    Change,
    Misfit,
    Outcome,
    RefusedError,
    StaleError,
    Submission,
    digest,
)
from hippo_core.gate.code_evidence import Verified
from hippo_core.gate.drafting import Draft, Drafter
from hippo_core.gate.fitting import tried
from hippo_core.gate.held import Held, waiting
from hippo_core.gate.ledger import (
    PROPOSALS,
    Ledger,
    Proposal,
    Receipt,
    proposal_hash,
)
from hippo_core.redaction import redact
from hippo_core.review import Verdict
from hippo_core.text import one_line
from hippo_core.workspace import Workspace

_SHARED_QUOTE_CHARACTERS = 300


class Gate:
    def __init__(
        self,
        app: Hippo,
        workspace: Workspace,
        ledger: Ledger | None = None,
        *,
        verified: Verified | None = None,
    ) -> None:
        self._app, self._workspace = app, workspace
        self.ledger = ledger or Ledger(workspace.store, app.warn)
        self._drafter = Drafter(app, workspace, self.ledger, {} if verified is None else verified)
        self._guarded = documents.Guarded(workspace)
        self._proposed: dict[str, Proposal] = {}

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Keep other processes out, having finished whatever a crashed one left."""
        with self._app.lock("notes", self._workspace):
            journal.recover(self._workspace, self._app.warn)
            self.ledger.refresh()
            yield
            self.ledger.refresh()

    def submit(self, submission: Submission) -> Outcome:
        """A reviewer that cannot run raises `HippoError`, and nothing is written."""
        submission = documents.by_real_paths(self._workspace, submission)
        try:
            with self.writing():
                drafts = self._drafter.drafts(submission)
                # A value that a plugin keeps may well go back to an earlier one.
                if not submission.maintained:
                    self._drafter.check_unanswered(drafts)
                    precedence.check(self._app.index, self._workspace, self.ledger, drafts)
        except RefusedError as refusal:
            status: Literal["stale", "refused"] = (
                "stale" if isinstance(refusal, StaleError) else "refused"
            )
            return Outcome(status, one_line(redact(str(refusal)), 300))
        verdict = reviewing.judge(self._app, self._workspace, submission, drafts)
        if verdict.decision == "confirm" and self._needs_person(submission):
            verdict = evolve(verdict, decision="hold")
        with self.writing():
            ids = tuple(self._propose(submission, draft) for draft in drafts)
            if verdict.decision == "hold":
                held = Held(
                    ids,
                    evolve(submission, changes=tuple(d.change for d in drafts), criteria=None),
                    verdict,
                )
                self._hold(held, submission.changes[0].joins)
                return Outcome("held", "waits for `hippo review`", ids, diff=_diff(drafts))
            if verdict.decision == "reject":
                return self._unapplied("rejected", verdict.notes, ids, verdict, drafts)
            try:
                # The review took a while, and someone may have been editing.
                return self._apply(ids, verdict, self._drafter.drafts(submission))
            except RefusedError as refusal:
                return self._unapplied("stale", str(refusal), ids, verdict, drafts)

    def refusal(self, submission: Submission) -> str | None:
        """Why code would refuse these changes as they are. Nothing is asked or written."""
        try:
            self._drafter.drafts(submission)
        except RefusedError as refusal:
            return one_line(redact(str(refusal)), 300)
        return None

    def without_unsound_code(self, change: Change) -> Change:
        """Without the quotes of code that would be refused, unless that leaves no evidence."""
        sound = [e for e in change.evidence if not e.is_of_code or self._drafter.code.is_sound(e)]
        return evolve(change, evidence=tuple(sound)) if sound else change

    def _hold(self, held: Held, joins: str) -> None:
        """One fact is one answer, also when it reaches another file later."""
        earlier = waiting(self._workspace, self.ledger, self._app.warn)
        if same_fact := next((other for other in earlier if joins in other.proposals), None):
            held = evolve(held, joins=same_fact.group)
        else:
            held = next(filter(None, (other.joined_by(held) for other in earlier)), held)
        self._workspace.store.write(held.path, records.dump(held))

    def _needs_person(self, submission: Submission) -> bool:
        paths = (change.note for change in submission.changes)
        if submission.wording == "rendered":  # Such as what was stated of a tool called Gemini.
            return any(map(self._workspace.is_document, paths))
        return submission.wording != "fixed" and any(path in self._guarded for path in paths)

    def decide(self, held: Held, *, approve: bool, group: str | None = None) -> Outcome:
        """Give a person's verdict on a held change. Those of one `group` are undone as one."""
        with self.writing():
            if held not in waiting(self._workspace, self.ledger, self._app.warn):
                raise HippoError(f"{held.proposals[0]} was decided meanwhile; see `hippo review`")
            if approve:
                outcome = self._approved(held, group)
            else:
                verdict = Verdict("reject", f"Rejected by {self._app.owner}.", "human")
                self._workspace.store.write(held.rejected_path, records.dump(held))
                ids = held.proposals
                outcome = self._unapplied("rejected", verdict.notes, ids, verdict, (), group)
            if outcome.status != "stale":
                self._workspace.store.delete(held.path)
        return outcome

    def tried(self, group: Sequence[Held]) -> dict[str, Draft] | Misfit:
        """What approving each in turn would write now, by proposal."""
        return tried(self._workspace, self.ledger, self._drafter, group)

    def _approved(self, held: Held, group: str | None) -> Outcome:
        drafts = self.tried([held])
        if not isinstance(drafts, Misfit):
            approval = Verdict("confirm", f"Approved by {self._app.owner}.", "human")
            verdict = reviewing.joined([evolve(held.verdict, decision="confirm"), approval])
            return self._apply(tuple(drafts), verdict, list(drafts.values()), group)
        if group and drafts.is_needless:
            return Outcome("applied", drafts.why)
        raise drafts.error()

    def _propose(self, submission: Submission, draft: Draft) -> str:
        change = draft.change
        proposal = Proposal(
            id=clock.new_id(),
            pass_=submission.pass_,
            note=change.note,
            kind=change.kind,
            old=change.old,
            new=change.new,
            reason=one_line(redact(change.reason), 1000),
            before_hash=digest(draft.before),
            after_hash=digest(draft.after) or "",
            evidence=draft.citations,
            pieces=change.pieces,
        )
        self._workspace.store.write(f"{PROPOSALS}/{proposal.id}.json", records.dump(proposal))
        self._proposed[proposal.id] = proposal
        return proposal.id

    def _receipt(self, proposal_id: str, verdict: Verdict) -> Receipt:
        proposal = self._proposed.get(proposal_id) or self.ledger.proposals[proposal_id]
        # One that has waited since an earlier release has fewer keys than it would be given now.
        stored = self._workspace.store.read(f"{PROPOSALS}/{proposal.id}.json")
        return Receipt(
            id=clock.new_id(),
            proposal=proposal.id,
            proposal_hash=proposal_hash(stored or b""),
            before_hash=proposal.before_hash,
            after_hash=proposal.after_hash,
            reviewer=verdict.reviewer or "",
            invocation=verdict.invocation,
            verdict="confirm" if verdict.decision == "confirm" else "reject",
            notes=verdict.notes,
            at=clock.now(),
            owner=self._app.owner,
        )

    def _unapplied(
        self,
        status: Literal["rejected", "stale"],
        detail: str,
        ids: tuple[str, ...],
        verdict: Verdict,
        drafts: Sequence[Draft],
        group: str | None = None,
    ) -> Outcome:
        receipts = [self._receipt(id, verdict) for id in ids]
        if status == "rejected" and (group or ids[1:]):
            # Not a proposal's id, which names the group if it is approved after all.
            receipts = [evolve(receipt, group=group or receipts[0].id) for receipt in receipts]
        for receipt in receipts:
            journal.save_receipt(self._workspace, receipt)
        return Outcome(status, detail, ids, tuple(r.id for r in receipts), _diff(drafts))

    def _apply(
        self,
        ids: tuple[str, ...],
        verdict: Verdict,
        drafts: Sequence[Draft],
        group: str | None = None,
    ) -> Outcome:
        writes = []
        for id, draft in zip(ids, drafts, strict=True):
            quotes = (one_line(e.quote or e.text, _SHARED_QUOTE_CHARACTERS) for e in draft.exhibits)
            receipt = evolve(
                self._receipt(id, verdict),
                before_hash=digest(draft.before),
                after_hash=digest(draft.after),
                snapshot=journal.snapshot_path(id, draft.change.note),
                anchor=draft.anchor,
                pieces=draft.shifted,
                evidence_at=draft.evidence_at,
                group=group or (ids[0] if len(ids) > 1 else None),
                quotes=tuple(quotes) if self._app.config.share_evidence else (),
            )
            writes.append(journal.Write(draft.change.note, draft.after, receipt))
        receipts = tuple(write.receipt.id for write in writes)
        if journal.write_all(self._workspace, writes):
            self._app.warn_if_not_at_hand(self._workspace.root)
            return Outcome("applied", verdict.notes, ids, receipts, _diff(drafts))
        return Outcome(
            "stale", "the note was edited at the last moment", ids, receipts, _diff(drafts)
        )


def _diff(drafts: Sequence[Draft]) -> str:
    return "\n".join(splicing.diff(d.change.note, d.before, d.after) for d in drafts)
