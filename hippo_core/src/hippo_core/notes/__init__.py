"""Reading Markdown notes, their front matter and their links."""

from hippo_core.notes.documents import (
    documents_beside_notes,
    read_document,
    read_documents,
)
from hippo_core.notes.finding import find_documents, project_files
from hippo_core.notes.instructions import (
    AGENTS_FOLDER,
    instruction_files,
    is_instructions,
    with_imports,
)
from hippo_core.notes.keys import (
    FrontMatter,
    as_date,
    as_text,
    front_matter,
    front_matter_values,
    staleness,
)
from hippo_core.notes.link_syntax import Link, link_targets, links_in, without_links
from hippo_core.notes.links import LinkResolver, NoteNames
from hippo_core.notes.listing import entries_for, unlisted_instructions
from hippo_core.notes.naming import note_at, require_note, require_note_or_document
from hippo_core.notes.note import (
    MAX_NOTE_BYTES,
    Note,
    Section,
    decode_note,
    lines,
    read_note,
    read_notes,
)
from hippo_core.notes.past import is_record_of_the_past
from hippo_core.notes.templates import Templates
from hippo_core.notes.tree import OTHERS_FOLDER

__all__ = [
    "AGENTS_FOLDER",
    "MAX_NOTE_BYTES",
    "OTHERS_FOLDER",
    "FrontMatter",
    "Link",
    "LinkResolver",
    "Note",
    "NoteNames",
    "Section",
    "Templates",
    "as_date",
    "as_text",
    "decode_note",
    "documents_beside_notes",
    "entries_for",
    "find_documents",
    "front_matter",
    "front_matter_values",
    "instruction_files",
    "is_instructions",
    "is_record_of_the_past",
    "lines",
    "link_targets",
    "links_in",
    "note_at",
    "project_files",
    "read_document",
    "read_documents",
    "read_note",
    "read_notes",
    "require_note",
    "require_note_or_document",
    "staleness",
    "unlisted_instructions",
    "with_imports",
    "without_links",
]
