"""Proposals and receipts: the shared record of every reviewed change."""

import re
from collections.abc import Callable, Container
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from typing import Literal, TypeVar

from attrs import field, frozen, validators

from hippo_core import records
from hippo_core.errors import HippoError
from hippo_core.history import unique_id
from hippo_core.review import Kind
from hippo_core.storage import Store
from hippo_core.text import count

PROPOSALS, RECEIPTS = ".hippo/proposals", ".hippo/receipts"

# Ids name files, and records may come from a teammate.
IS_ID = validators.matches_re(re.compile(r"[0-9A-Z]{26}"))
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_MAX_RECORD_BYTES = 8 << 20
_MAX_POSITION = 1 << 31


def _check_names(*names: str | None) -> None:
    if any(_CONTROL.search(name or "") for name in names):
        raise records.ImpossibleError("a name holds a control character")


def _check_positions(*positions: int | None) -> None:
    if not all(0 <= (position or 0) < _MAX_POSITION for position in positions):
        raise records.ImpossibleError("a position is out of range")


def _check_path(path: str) -> None:
    if "\\" in path or {"", ".", "..", ".git"} & set(path.lower().split("/")):
        raise records.ImpossibleError("a path leads out of the notes")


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
    quote: str | None = None
    """Of a commit or the code, which the team has anyway. `id` is then `COMMIT:PATH`, or
    `COMMIT` alone where the quote is its subject."""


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
    opened: str = ""
    """The heading that was made for an append, with the line ends put before it."""


Edit = Literal["append", "replace", "create", "rename", "move"]


@frozen
class Piece:
    """Text that gives way to other text, in the note as the pieces before this one left it."""

    old: str
    new: str
    anchor: Anchor
    edit: Edit | None = None
    """None for lines in which a plugin's whole texts differ."""
    heading: str = ""
    moved_to: str = ""

    @property
    def kind(self) -> Kind:
        return self.edit if self.edit in ("append", "create") else "replace"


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
    """For any change but a plain one in one place. `old` and `new` then only display it."""

    @property
    def places(self) -> list[str]:
        """What `old` and `new` do not tell a person about where the change is made."""
        said = []
        for piece in self.pieces:
            if piece.edit == "rename":
                times = sum(other.old == piece.old for other in self.pieces)
                said.append(f"replaces {piece.old} everywhere ({count(times, 'place')})")
            elif piece.edit == "move":
                said.append(f'moves the section "{piece.heading}" to {piece.moved_to}')
            elif piece.edit == "append" and piece.heading:
                new = "new " if piece.anchor.opened else ""
                said.append(f'under the {new}heading "{piece.heading}"')
        return list(dict.fromkeys(said))

    def cites(self, sources: Container[str]) -> bool:
        """Whether one of these sessions or plugins' records is among its evidence."""
        return any((cited.session or cited.id) in sources for cited in self.evidence)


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
    """The receipt that it undoes. Undoing a rejection changes no note, and is never `applied`."""
    quotes: tuple[str, ...] = ()
    pieces: tuple[Piece, ...] = ()
    """Where they landed, if the note had changed while the proposal waited."""
    evidence_at: datetime | None = None
    """When the newest of its evidence was said, which a teammate cannot look up."""


_Record = TypeVar("_Record", Proposal, Receipt)


def _check_pieces(pieces: tuple[Piece, ...]) -> None:
    for piece in pieces:
        _check_positions(piece.anchor.offset)
        if piece.edit == "move":
            _check_names(piece.moved_to)
            _check_path(piece.moved_to)


def _check_proposal(proposal: Proposal) -> None:
    _check_names(proposal.pass_, proposal.note)
    _check_path(proposal.note)
    _check_pieces(proposal.pieces)
    for cited in proposal.evidence:
        _check_names(cited.kind, cited.session, cited.id)
        _check_positions(cited.ordinal, *cited.span or ())


def _check_receipt(receipt: Receipt) -> None:
    _check_names(receipt.reviewer, receipt.owner, receipt.snapshot)
    _check_positions(receipt.anchor.offset if receipt.anchor else None)
    _check_pieces(receipt.pieces)
    if receipt.snapshot is not None:
        _check_path(receipt.snapshot)
        folders = tuple(f".hippo/snapshots/{id}/" for id in (receipt.id, receipt.proposal))
        if not receipt.snapshot.startswith(folders):
            raise records.ImpossibleError("the snapshot is not its own")


def _load(kind: type[_Record], store: Store, folder: str, path: str) -> _Record | None:
    """A record that may be anyone's work."""
    record = records.load(kind, store, path, max_bytes=_MAX_RECORD_BYTES)
    if record and path != f"{folder}/{record.id}.json":
        raise records.DamagedError(path, "its id is not its file's name")
    try:
        if isinstance(record, Proposal):
            _check_proposal(record)
        elif record:
            _check_receipt(record)
    except records.ImpossibleError as error:
        raise records.DamagedError(path, str(error)) from None
    return record


def proposal_hash(data: bytes) -> str:
    # Git may check the file out with other line ends.
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def _text_hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()


class Ledger:
    """Reads the records once, on first use. A damaged one is a warning."""

    def __init__(self, store: Store, warn: Callable[[str], None]) -> None:
        self._store, self._warn = store, warn

    @cached_property
    def proposals(self) -> dict[str, Proposal]:
        return self._add_new({}, Proposal, PROPOSALS, self._warn)

    @cached_property
    def receipts(self) -> dict[str, Receipt]:
        return self._add_new({}, Receipt, RECEIPTS, self._warn)

    def refresh(self) -> None:
        """Take in what this or another process has written since."""
        # Work that never asks about earlier changes does not pay for reading them.
        if "proposals" in vars(self):
            self._add_new(self.proposals, Proposal, PROPOSALS)
        if "receipts" in vars(self):
            self._add_new(self.receipts, Receipt, RECEIPTS)

    def _add_new(
        self,
        known: dict[str, _Record],
        kind: type[_Record],
        folder: str,
        warn: Callable[[str], None] = lambda _: None,
    ) -> dict[str, _Record]:
        for path in self._store.walk(folder):
            record = known.get(path[len(folder) + 1 : -len(".json")])
            # Only a receipt that is still to be applied is ever rewritten.
            if not record or (
                isinstance(record, Receipt) and record.snapshot and not record.applied
            ):
                try:
                    if record := _load(kind, self._store, folder, path):
                        known[record.id] = record
                except HippoError as error:
                    warn(str(error))
        return known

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

    def rejections(self) -> list[Receipt]:
        """Those that nobody has undone."""
        undone = {receipt.reverts for receipt in self.receipts.values()}
        return [r for r in self.receipts.values() if r.verdict == "reject" and r.id not in undone]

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
        proposal = self.proposals[receipt.proposal]
        # Reverting a receipt with nothing before it removes the note.
        creates = proposal.kind == "create" and receipt.after_hash == _text_hash(proposal.new)
        if receipt.verdict == "confirm" and receipt.before_hash is None and not creates:
            return f"receipt {receipt.id} claims a new note that its proposal does not hold"
        return None
