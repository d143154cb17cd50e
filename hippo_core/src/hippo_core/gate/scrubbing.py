"""Takes a text out of a plugin's notes and out of the records of their changes.

It is no change like the others: a proposal would keep what it removes.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress

from attrs import evolve

from hippo_core import records
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate.changes import Change, digest
from hippo_core.gate.gate import Gate
from hippo_core.gate.held import Held, waiting
from hippo_core.gate.journal import save_receipt
from hippo_core.gate.ledger import PROPOSALS, Anchor, Piece, Proposal, Receipt, proposal_hash
from hippo_core.gate.pieces import displayed
from hippo_core.notes import Note, decode_note
from hippo_core.storage import Store
from hippo_core.workspace import Workspace


def scrub_notes(
    app: Hippo,
    workspace: Workspace,
    paths: Collection[str],
    is_own: Callable[[str], bool],
    clean: Callable[[str], str],
    rewrite: Callable[[Note], Note],
) -> list[str]:
    """Pass the notes at `paths` through `rewrite`, for good, and return those that changed.

    So too the snapshots, proposals and held changes of each note that `is_own`, be it there or
    gone; parts of a note go through `clean`. Receipts are made to fit. After a crash, run it again.
    """
    store, gate = workspace.store, Gate(app, workspace)
    with gate.writing():
        scrubber = _Scrubber(clean, rewrite)
        proposals = [each for each in gate.ledger.proposals.values() if is_own(each.note)]
        receipts = [(r, p) for r, p in gate.ledger.history() if is_own(p.note)]
        held = waiting(workspace, gate.ledger, app.warn)
        copies = [(r.snapshot, p.note) for r, p in receipts if r.snapshot]
        files = dict(scrubber.files(store, [*copies, *((path, path) for path in paths)]))
        scrubber.study(proposals)
        cleaned = {each.id: scrubber.proposal(each) for each in proposals}
        # The notes go last, so that a second run still finds all that the first one did.
        for receipt, proposal in receipts:
            fitting = scrubber.receipt(receipt)
            if cleaned[proposal.id] != proposal and not gate.ledger.mismatch(receipt):
                fitting = evolve(
                    fitting, proposal_hash=proposal_hash(records.dump(cleaned[proposal.id]))
                )
            if fitting != receipt:
                save_receipt(workspace, fitting)
        for change in held:
            if change.proposals[0] in cleaned and (kept := scrubber.held(change)) != change:
                store.write(change.path, records.dump(kept))
        for proposal in proposals:
            if cleaned[proposal.id] != proposal:
                store.write(f"{PROPOSALS}/{proposal.id}.json", records.dump(cleaned[proposal.id]))
        for file, data in files.items():
            store.write(file, data)
    return [path for path in paths if path in files]


class _Scrubber:
    def __init__(self, clean: Callable[[str], str], rewrite: Callable[[Note], Note]) -> None:
        self._clean, self._rewrite = clean, rewrite
        self._lines: set[str] = set()
        """Those that held the text."""
        self.hashes: dict[str | None, str] = {}
        """What became of each state of a note that held it."""

    def files(self, store: Store, files: Iterable[tuple[str, str]]) -> Iterator[tuple[str, bytes]]:
        """The new bytes of those that change. Each is given with the note that it holds."""
        for file, note in files:
            with suppress(HippoError):  # What cannot be read as a note is left to its owner.
                old = decode_note(note, store.read(file) or b"")
                if (new := self.whole(old)) != old:
                    yield file, new.data

    def whole(self, note: Note) -> Note:
        if not self._holds(note.text):
            return note
        new = self._rewrite(note)
        self.hashes[note.digest] = new.digest
        return new

    def _holds(self, text: str) -> bool:
        if self._clean(text) == text:
            return False
        self._lines.update(line for line in text.splitlines() if self._clean(line) != line)
        return True

    def study(self, proposals: Iterable[Proposal]) -> None:
        for proposal in proposals:
            if proposal.kind == "create":
                self.whole(Note(proposal.note, proposal.new))
            else:
                self._holds(f"{proposal.old}\n{proposal.new}")

    def anchor(self, anchor: Anchor) -> Anchor:
        """An anchor is cut by length, so its outer lines may hold only a part of the text."""
        before, after = anchor.before, anchor.after
        first, last = before.partition("\n")[0], after.rpartition("\n")[2]
        if any(line.endswith(first) for line in self._lines):
            before = before.removeprefix(first)
        if any(line.startswith(last) for line in self._lines):
            after = after.removesuffix(last)
        return evolve(anchor, before=self._clean(before), after=self._clean(after))

    def _texts(self, change: Change | Proposal) -> tuple[str, str, tuple[Piece, ...]]:
        clean = self._clean
        if change.kind == "create":
            return "", self.whole(Note(change.note, change.new)).text, ()
        pieces = tuple(
            Piece(clean(each.old), clean(each.new), self.anchor(each.anchor))
            for each in change.pieces
        )
        old, new = displayed(pieces) if pieces else (clean(change.old), clean(change.new))
        return old, new, pieces

    def proposal(self, proposal: Proposal) -> Proposal:
        old, new, pieces = self._texts(proposal)
        return evolve(
            proposal,
            old=old,
            new=new,
            pieces=pieces,
            reason=self._clean(proposal.reason),
            before_hash=self.hashes.get(proposal.before_hash, proposal.before_hash),
            after_hash=self.hashes.get(proposal.after_hash, proposal.after_hash),
        )

    def receipt(self, receipt: Receipt) -> Receipt:
        return evolve(
            receipt,
            before_hash=self.hashes.get(receipt.before_hash, receipt.before_hash),
            after_hash=self.hashes.get(receipt.after_hash, receipt.after_hash),
            notes=self._clean(receipt.notes),
            quotes=tuple(map(self._clean, receipt.quotes)),
            anchor=receipt.anchor and self.anchor(receipt.anchor),
        )

    def held(self, held: Held) -> Held:
        changes = tuple(map(self._change, held.submission.changes))
        return evolve(
            held,
            submission=evolve(held.submission, changes=changes),
            verdict=evolve(held.verdict, notes=self._clean(held.verdict.notes)),
        )

    def _change(self, change: Change) -> Change:
        old, new, pieces = self._texts(change)
        cited = tuple(evolve(e, text=e.text and self._clean(e.text)) for e in change.evidence)
        # Pieces that changed their length must be placed by their text, as in an edited note.
        is_moved = [(p.old, p.new) for p in pieces] != [(p.old, p.new) for p in change.pieces]
        seen = digest("") if is_moved else change.seen
        return evolve(change, old=old, new=new, pieces=pieces, evidence=cited, seen=seen)
