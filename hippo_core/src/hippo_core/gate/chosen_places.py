"""Renames in places that the caller chose. Each can be reverted, whatever else its line holds."""

from collections.abc import Iterable

from hippo_core.gate import pieces, splicing
from hippo_core.gate.changes import Change
from hippo_core.gate.ledger import Piece
from hippo_core.notes import Note, decode_note


def renamed_at(note: Note, places: Iterable[tuple[int, int, str]]) -> tuple[Change, Note]:
    """A change for a `maintained` submission, and the note as that will leave it.

    A place is a start and an end in the note's `text`, with the name to write there.
    """
    text, made = note.data.decode(), []
    for start, end, new in sorted(places):
        # A BOM and the names before this one move it.
        shift = len(text) - len(note.text)
        text, anchor = splicing.swap(text, start + shift, end + shift, new)
        made.append(Piece(note.text[start:end], new, anchor, "rename"))
    old, new = pieces.displayed(made)
    change = Change(note.path, "replace", new, note.digest, old, pieces=tuple(made))
    return change, decode_note(note.path, text.encode())
