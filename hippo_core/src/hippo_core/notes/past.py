"""Markdown that says what was so at some time, and stays as it was written."""

import re

from hippo_core.notes.note import Note

_RECORD = re.compile(r"changelog|\d{4}-\d\d-\d\d|\b(?:adrs?|plans)/", re.I)


def is_record_of_the_past(note: Note) -> bool:
    """A changelog, a dated plan, a decision record or the like."""
    return bool(_RECORD.search(note.path))
