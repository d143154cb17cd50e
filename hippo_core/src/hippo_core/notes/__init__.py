"""Reading Markdown notes, their front matter and their links."""

from hippo_core.notes.keys import (
    FrontMatter,
    as_date,
    as_text,
    front_matter,
    front_matter_values,
    staleness,
)
from hippo_core.notes.links import LinkResolver, NoteNames, link_targets
from hippo_core.notes.naming import note_at, require_note
from hippo_core.notes.note import (
    MAX_NOTE_BYTES,
    Note,
    Section,
    decode_note,
    lines,
    read_note,
    read_notes,
)

__all__ = [
    "MAX_NOTE_BYTES",
    "FrontMatter",
    "LinkResolver",
    "Note",
    "NoteNames",
    "Section",
    "as_date",
    "as_text",
    "decode_note",
    "front_matter",
    "front_matter_values",
    "lines",
    "link_targets",
    "note_at",
    "read_note",
    "read_notes",
    "require_note",
    "staleness",
]
