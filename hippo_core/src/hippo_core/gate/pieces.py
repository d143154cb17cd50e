"""A replacement in several places of one note. Its record holds none of the text in between."""

import difflib
import re

from attrs import evolve

from hippo_core.gate import splicing
from hippo_core.gate.changes import Change, RefusedError, digest
from hippo_core.gate.ledger import Anchor, Piece, Proposal

_GAP = "[…]\n"


def change_between(note: str, before: str | None, after: str) -> Change | None:
    """The change that makes one text of the other. None if only line ends or a BOM differ."""
    if before is None:
        return Change(note, "create", after.removeprefix("\ufeff").replace("\r\n", "\n"), None)
    stored = _lines(before.removeprefix("\ufeff"))
    old = [line.replace("\r\n", "\n") for line in stored]
    new = _lines(after.removeprefix("\ufeff").replace("\r\n", "\n"))
    text, pieces = before, []
    for action, first, last, new_first, new_last in difflib.SequenceMatcher(
        None, old, new
    ).get_opcodes():
        if action != "equal":
            # What follows a piece is still as it was, so places are counted from the end.
            start, end = (len(text) - sum(map(len, stored[line:])) for line in (first, last))
            written = "".join(new[new_first:new_last])
            text, anchor = splicing.swap(text, start, end, written)
            pieces.append(Piece("".join(old[first:last]), written, anchor))
    if not pieces:
        return None
    removed = _GAP.join(piece.old for piece in pieces if piece.old)
    added = _GAP.join(piece.new for piece in pieces if piece.new)
    return Change(note, "replace", added, digest(before), removed, pieces=tuple(pieces))


def splice(text: str, change: Change) -> str:
    untouched = digest(text) == change.seen
    for piece in change.pieces:
        start = piece.anchor.offset
        place = (
            (start, start + len(piece.old) + len(piece.anchor.crlf))
            if untouched
            else splicing.locate(text, piece.old, "replace", piece.anchor)
        )
        if place is None:
            raise RefusedError(f"{change.note} was edited where the change belongs")
        text, _ = splicing.swap(text, *place, piece.new)
    return text


def parts(proposal: Proposal, anchor: Anchor | None) -> list[tuple[Proposal, Anchor]]:
    """The proposal as changes of one place each, in the order they were made."""
    return [
        (evolve(proposal, old=piece.old, new=piece.new, pieces=()), piece.anchor)
        for piece in proposal.pieces
    ] or [(proposal, anchor or Anchor(0))]


def unsplice(
    text: str, proposal: Proposal, anchor: Anchor | None, *, untouched: bool
) -> str | None:
    """The text without the change, or None if any part of the change is no longer there."""
    for part, place in reversed(parts(proposal, anchor)):
        without = splicing.unsplice(text, part, place, untouched=untouched)
        if without is None:
            return None
        text = without
    return text


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)
