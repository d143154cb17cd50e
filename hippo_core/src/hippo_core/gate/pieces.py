"""A change in several places of one note. Its record holds none of the text in between."""

import difflib
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from hippo_core.gate import splicing
from hippo_core.gate.changes import Change, RefusedError, digest
from hippo_core.gate.ledger import Anchor, Piece, Proposal, Receipt
from hippo_core.gate.searching import Searched
from hippo_core.text import with_lf

SURE_FIT = 8
"""So many characters of its old surroundings tell a name from the same name elsewhere."""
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
    gap, texts = _GAP, [(piece.old, piece.new) for piece in pieces]
    if any(piece.edit for piece in pieces):
        gap, texts = f"\n{_GAP}", list(dict.fromkeys(texts))
    return gap.join(old for old, _ in texts if old), gap.join(new for _, new in texts if new)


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


def is_stamp(old: str, new: str) -> bool:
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
        elif not is_stamp(piece.old, piece.new):
            raise RefusedError(f"{change.note} was edited where the change belongs")
    return text


def parts(proposal: Proposal, receipt: Receipt | None = None) -> Sequence[Piece]:
    """The proposal as changes of one place each, in the order they were made."""
    anchor = (receipt and receipt.anchor) or Anchor(0)
    whole = Piece(proposal.old, proposal.new, anchor, proposal.kind)
    return (receipt and receipt.pieces) or proposal.pieces or [whole]


def locate(searched: Searched, piece: Piece) -> tuple[int, int] | None:
    text, anchor = searched.text, piece.anchor
    if piece.edit != "rename":
        return splicing.locate(text, piece.new, piece.kind, anchor, searched.occurrences)
    # Rows of a table may surround a name alike, and then any of them will do.
    places = searched.names(piece.new, piece.old)
    fit, place = max(((splicing.likeness(text, p, anchor), p) for p in places), default=(0, None))
    return place if fit >= min(SURE_FIT, len(anchor.before + anchor.after)) else None


def unsplice(text: str, proposal: Proposal, receipt: Receipt) -> str | None:
    """The very text that preceded the change, if this is the very text that it left."""
    if digest(text) != receipt.after_hash:
        return None
    for piece in reversed(parts(proposal, receipt)):
        text = splicing.unsplice(text, piece)
    return text if digest(text) == receipt.before_hash else None


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
