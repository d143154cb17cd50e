"""Proposals and receipts: the shared record of every reviewed change."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from typing import Literal, TypeVar

from attrs import field, frozen, validators

from hippo_core import records
from hippo_core.errors import HippoError
from hippo_core.history.lookup import unique_id
from hippo_core.review import Kind
from hippo_core.storage import Store

PROPOSALS, RECEIPTS = ".hippo/proposals", ".hippo/receipts"

# Ids name files, and records may come from a teammate.
IS_ID = validators.matches_re(re.compile(r"[0-9A-Z]{26}"))


@frozen
class Citation:
    """Where a piece of evidence stands. The text itself stays on its owner's machine."""

    kind: str = "turn"
    session: str | None = None
    ordinal: int | None = None
    id: str | None = None
    """For a plugin's record."""
    span: tuple[int, int] | None = None
    """The quote's first character and the one after its last."""
    text_hash: str | None = None
    """For a handoff or a plugin's record, which may be replaced."""


@frozen
class Anchor:
    """Where a change stands in its note, for the inverse."""

    offset: int
    lead: str = ""
    """The line ends put before an append."""
    before: str = ""
    after: str = ""
    crlf: tuple[int, ...] = ()
    """Which line ends of the replaced text were CRLF."""


@frozen
class Piece:
    """Lines that give way to others, in the note as the pieces before this one left it."""

    old: str
    new: str
    anchor: Anchor


@frozen
class Proposal:
    id: str = field(validator=IS_ID)
    pass_: str
    note: str
    kind: Kind
    old: str
    new: str
    reason: str
    before_hash: str | None
    after_hash: str
    evidence: tuple[Citation, ...]
    pieces: tuple[Piece, ...] = ()
    """For a replacement in several places, which `old` and `new` then only display."""


@frozen
class Receipt:
    id: str = field(validator=IS_ID)
    proposal: str = field(validator=IS_ID)
    proposal_hash: str
    before_hash: str | None
    after_hash: str | None
    reviewer: str
    verdict: Literal["confirm", "reject", "revert"]
    notes: str
    at: datetime
    owner: str | None = None
    invocation: str | None = None
    applied: datetime | None = None
    snapshot: str | None = None
    anchor: Anchor | None = None
    group: str | None = None
    """Shared by receipts whose changes landed as one."""
    reverts: str | None = None
    quotes: tuple[str, ...] = ()


_Record = TypeVar("_Record", Proposal, Receipt)


def proposal_hash(data: bytes) -> str:
    # Git may check the file out with other line ends.
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()


class Ledger:
    """Reads the records once, on first use. A damaged one is a warning."""

    def __init__(self, store: Store, warn: Callable[[str], None]) -> None:
        self._store, self._warn = store, warn

    @cached_property
    def proposals(self) -> dict[str, Proposal]:
        return {p.id: p for p in records.load_all(Proposal, self._store, PROPOSALS, self._warn)}

    @cached_property
    def receipts(self) -> dict[str, Receipt]:
        return {r.id: r for r in records.load_all(Receipt, self._store, RECEIPTS, self._warn)}

    def refresh(self) -> None:
        """Take in what this or another process has written since."""
        # Work that never asks about earlier changes does not pay for reading them.
        if "proposals" in vars(self):
            self._add_new(self.proposals, Proposal, PROPOSALS)
        if "receipts" in vars(self):
            self._add_new(self.receipts, Receipt, RECEIPTS)

    def _add_new(self, known: dict[str, _Record], kind: type[_Record], folder: str) -> None:
        for path in self._store.walk(folder):
            record = known.get(path[len(folder) + 1 : -len(".json")])
            # Only a receipt that is still to be applied is ever rewritten.
            if not record or (
                isinstance(record, Receipt) and record.snapshot and not record.applied
            ):
                with suppress(HippoError):
                    if record := records.load(kind, self._store, path):
                        known[record.id] = record

    def find_receipt(self, prefix: str) -> Receipt:
        if prefix in self.proposals:
            raise HippoError(
                f"{prefix} is a proposal; `hippo show proposal {prefix}` names its receipts"
            )
        return self.receipts[unique_id(prefix, self.receipts, "receipt", "hippo review")]

    def history(self, note: str | None = None) -> list[tuple[Receipt, Proposal]]:
        """Every receipt, or every one of a note, with its proposal, oldest first."""
        pairs = (
            (receipt, self.proposals.get(receipt.proposal)) for receipt in self.receipts.values()
        )
        return [(r, p) for r, p in pairs if p and note in (None, p.note)]

    def reverted(self, note: str | None = None) -> list[Proposal]:
        return [p for r, p in self.history(note) if r.verdict == "revert" and r.applied]

    def standing(self, note: str | None = None) -> list[tuple[Receipt, Proposal]]:
        """The changes that were applied and not reverted."""
        undone = {proposal.id for proposal in self.reverted(note)}
        return [(r, p) for r, p in self.history(note) if r.applied and p.id not in undone]

    def only_gate_between(self, note: str, seen: str | None, present: str | None) -> bool:
        """Whether applied changes alone lead from one hash of the note to the other."""
        steps = [r for r, _ in self.history(note) if r.applied and r.verdict == "confirm"]
        reached = {seen}
        for receipt in steps:
            if receipt.before_hash in reached:
                reached.add(receipt.after_hash)
        return present in reached

    def mismatch(self, receipt: Receipt) -> str | None:
        """Why the receipt does not belong with its proposal, if it does not."""
        data = self._store.read(f"{PROPOSALS}/{receipt.proposal}.json")
        if data is None or receipt.proposal not in self.proposals:
            return f"receipt {receipt.id} has no readable proposal {receipt.proposal}"
        if proposal_hash(data) != receipt.proposal_hash:
            return f"proposal {receipt.proposal} was edited after receipt {receipt.id}"
        return None
