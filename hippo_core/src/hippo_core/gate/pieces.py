"""A replacement in several places of one note. Its record holds none of the text in between."""

import difflib
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from attrs import evolve

from hippo_core.gate import splicing
from hippo_core.gate.changes import Change, RefusedError, digest
from hippo_core.gate.ledger import Anchor, Piece, Proposal
from hippo_core.text import with_lf

_GAP = "[…]\n"
# Every change rewrites these lines. They must not stand in the way of reverting an earlier one.
_STAMPS = re.compile(r"(?:updated(?:_by)?: .*\n)+")


def change_between(note: str, before: str | None, after: str) -> Change | None:
    """The change that makes one text of the other. None if only line ends or a BOM differ."""
    if before is None:
        return Change(note, "create", splicing.plain(after), None)
    stored = _lines(splicing.without_bom(before))
    old = list(map(with_lf, stored))
    new = _lines(splicing.plain(after))
    text, pieces = before, []
    for first, last, written in _differences(old, new):
        # What follows a piece is still as it was, so places are counted from the end.
        start, end = (len(text) - sum(map(len, stored[line:])) for line in (first, last))
        text, anchor = splicing.swap(text, start, end, written)
        pieces.append(Piece("".join(old[first:last]), written, anchor))
    if not pieces:
        return None
    removed, added = displayed(pieces)
    return Change(note, "replace", added, digest(before), removed, pieces=tuple(pieces))


def displayed(pieces: Sequence[Piece]) -> tuple[str, str]:
    """What the pieces remove, and what they add."""
    return _GAP.join(p.old for p in pieces if p.old), _GAP.join(p.new for p in pieces if p.new)


def _differences(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Each range of old lines with the text that replaces it. Stamps are ranges of their own."""
    for action, first, last, start, end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if action == "equal":
            continue
        cut, new_cut = last - _stamps_ending(old[first:last]), end - _stamps_ending(new[start:end])
        for low, high, lines in ((first, cut, new[start:new_cut]), (cut, last, new[new_cut:end])):
            if low < high or lines:
                yield low, high, "".join(lines)


def _stamps_ending(lines: Sequence[str]) -> int:
    return len(list(takewhile(_STAMPS.fullmatch, reversed(lines))))


def _is_stamp(old: str, new: str) -> bool:
    return bool(_STAMPS.fullmatch(old + new))


def splice(text: str, change: Change) -> str:
    untouched = digest(text) == change.seen
    for piece in change.pieces:
        start = piece.anchor.offset
        place = (
            (start, start + len(piece.old) + len(piece.anchor.crlf))
            if untouched
            else splicing.locate(text, piece.old, "replace", piece.anchor)
        )
        if place:
            text, _ = splicing.swap(text, *place, piece.new)
        elif not _is_stamp(piece.old, piece.new):
            raise RefusedError(f"{change.note} was edited where the change belongs")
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
        if without is not None:
            text = without
        elif not (len(proposal.pieces) > 1 and _is_stamp(part.old, part.new)):
            return None
    return text


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
