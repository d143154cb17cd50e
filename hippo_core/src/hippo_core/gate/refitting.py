"""Fits a correction that waited into a note which other changes have reworded meanwhile."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from attrs import evolve

from hippo_core.gate import editing, pieces, renaming
from hippo_core.gate.changes import Change, Submission
from hippo_core.gate.ledger import Ledger, Piece
from hippo_core.gate.splicing import occurrences

_TOKEN = re.compile(r"\w+|\s+|.")


class _Hunk(NamedTuple):
    start: int
    end: int
    text: str


def only_corrects(submission: Submission) -> bool:
    edits = (edit for change in submission.changes for edit in editing.edits_of(change))
    return not submission.maintained and all(e.kind == "replace" and not e.moves_to for e in edits)


def refitted(
    ledger: Ledger, proposal: str, change: Change, text: str, due: Sequence[Piece]
) -> list[Change]:
    """The change's edits for the note as it is, without those that there is no more need for.

    The text has the pieces that are `due` as well, though the ledger lacks them.
    """
    later = [
        piece
        for receipt, other in ledger.standing(change.note)
        if receipt.id > proposal
        for piece in pieces.parts(other, receipt)
    ]
    edits = (_following(edit, [*later, *due], text) for edit in editing.edits_of(change))
    return [edit for edit in edits if not _is_made(edit, text)]


def _is_made(edit: Change, text: str) -> bool:
    if edit.everywhere:
        return not renaming.places(text, edit.old, edit.new)
    if edit.old == edit.new:
        return True
    return bool(edit.new and occurrences(text, edit.new)) and not occurrences(text, edit.old)


def _following(edit: Change, later: Sequence[Piece], text: str) -> Change:
    if edit.everywhere or occurrences(text, edit.old):
        return edit
    old, new = edit.old, edit.new
    for piece in later:
        if piece.edit == "rename":
            old, new = (renaming.renamed(side, piece.old, piece.new) for side in (old, new))
        elif piece.kind == "replace" and (now := _reworded(old, piece)) != old:
            merged = _merged(old, new, now) if new else ""
            if merged is None:
                return edit
            old, new = now, merged
    return evolve(edit, old=old, new=new) if occurrences(text, old) else edit


def _reworded(passage: str, piece: Piece) -> str:
    """The passage after the piece, of which it may share only a part."""
    if piece.old in passage:
        return passage.replace(piece.old, piece.new, 1)
    tokens = _TOKEN.findall(piece.old)
    shared = SequenceMatcher(None, _TOKEN.findall(passage), tokens, autojunk=False)
    at, start, size = shared.find_longest_match()
    hunks = [
        _Hunk(hunk.start - start + at, hunk.end - start + at, hunk.text)
        for hunk in _hunks(piece.old, piece.new)
        if start <= hunk.start and hunk.end <= start + size
    ]
    overlaps = (at == 0 or start == 0) and size > 2
    return _applied(passage, hunks) if overlaps else passage


def _merged(base: str, ours: str, theirs: str) -> str | None:
    """Both rewordings, unless they change the same words differently."""
    hunks = sorted({*_hunks(base, ours), *_hunks(base, theirs)})
    pairs = pairwise(hunks)
    clash = any(one.end > other.start or one.start == other.start for one, other in pairs)
    return None if clash else _applied(base, hunks)


def _hunks(old: str, new: str) -> list[_Hunk]:
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return [_Hunk(a, b, "".join(after[c:d])) for action, a, b, c, d in steps if action != "equal"]


def _applied(text: str, hunks: Sequence[_Hunk]) -> str:
    tokens = _TOKEN.findall(text)
    for start, end, words in reversed(hunks):
        tokens[start:end] = [words]
    return "".join(tokens)
