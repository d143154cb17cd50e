"""Reading Markdown notes, their front matter and their links, as core itself does."""

from hippo_core.notes.front_matter import (
    FrontMatter,
    as_date,
    as_text,
    front_matter,
    front_matter_values,
)
from hippo_core.notes.links import LinkResolver, NoteNames, link_targets
from hippo_core.notes.note import MAX_NOTE_BYTES, Note, decode_note, lines, read_note, read_notes

__all__ = [
    "MAX_NOTE_BYTES",
    "FrontMatter",
    "LinkResolver",
    "Note",
    "NoteNames",
    "as_date",
    "as_text",
    "decode_note",
    "front_matter",
    "front_matter_values",
    "lines",
    "link_targets",
    "read_note",
    "read_notes",
]
