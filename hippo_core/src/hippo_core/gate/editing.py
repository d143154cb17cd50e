"""Makes one edit in a note's text, and records several edits of a note as one change."""

from collections.abc import Sequence
from itertools import groupby

from attrs import evolve

from hippo_core.gate import outline, pieces, renaming, splicing
from hippo_core.gate.changes import Change, RefusedError
from hippo_core.gate.ledger import Edit, Piece
from hippo_core.text import count

_MAX_PLACES = 200


def make(text: str, edit: Change) -> tuple[str, list[Piece]]:
    if not edit.everywhere:
        text, anchor = splicing.splice(text, edit)
        kind: Edit = "move" if edit.moves_to else edit.kind
        return text, [Piece(edit.old, edit.new, anchor, kind, edit.heading, edit.moves_to)]
    places = renaming.places(text, edit.old, edit.new)
    if not 0 < len(places) <= _MAX_PLACES:
        raise RefusedError(
            f"`old` must stand as a whole name in the note's own text, at most {_MAX_PLACES} "
            f"times, not {len(places)} times",
            plainly=f"{edit.note} now has `{edit.old}` in {count(len(places), 'place')}",
        )
    made, length = [], len(text)
    for start, end in places:
        shift = len(text) - length
        text, anchor = splicing.swap(text, start + shift, end + shift, edit.new)
        made.append(Piece(edit.old, edit.new, anchor, "rename"))
    return text, made


def section_to_move(text: str, wanted: str) -> str:
    heading = outline.find_heading(text, wanted)
    if heading is None:
        raise RefusedError(f"the note has no heading {wanted!r} to move")
    if heading.level == 1 and heading == outline.headings(text)[0]:
        raise RefusedError("`heading` is the note's title; only a section can move")
    if not (section := outline.section_text(text, heading)):
        raise RefusedError(f"nothing stands under {wanted!r}")
    return section


def as_recorded(edits: Sequence[Change], made: Sequence[Piece], after: str) -> Change:
    """One change for a note's edits. A lone append or replace needs no pieces."""
    first = edits[0]
    if len(made) == 1 and made[0].edit == first.kind and not first.heading:
        return first
    kinds = {edit.kind for edit in edits}
    old, new = ("", after) if first.kind == "create" else pieces.displayed(made)
    return Change(
        first.note,
        first.kind if first.kind == "create" or len(kinds) == 1 else "replace",
        new,
        first.seen,
        old,
        tuple(dict.fromkeys(item for edit in edits for item in edit.evidence)),
        " ".join(dict.fromkeys(edit.reason for edit in edits if edit.reason)),
        tuple(made),
    )


def edits_of(change: Change) -> list[Change]:
    """The edits that `as_recorded` made one, to be made afresh in the note as it is now."""
    edits = (
        evolve(
            change,
            kind=piece.kind,
            old=piece.old,
            new=piece.new,
            pieces=(),
            heading=piece.heading,
            everywhere=piece.edit == "rename",
            moves_to=piece.moved_to,
        )
        for piece in change.pieces
    )
    return [edit for edit, _ in groupby(edits)] or [change]
