"""A plugin's log: front matter, then an entry for each change. Whichever is first creates it."""

from hippo_core.gate import splicing
from hippo_core.notes import Note
from hippo_core.text import with_lf
from hippo_core.workspace import Workspace


def with_entry(workspace: Workspace, path: str, present: str, created: str) -> str | None:
    """The log with the entry that was to create it. None if this is no such log."""
    entry = _entry(workspace, path, present, created)
    if entry is None or splicing.occurrences(present, entry):
        return None
    return splicing.swap(present, len(present), len(present), entry)[0]


def without_entry(workspace: Workspace, path: str, present: str, created: str) -> str | None:
    """The log without the entry that created it. None if that is not there as it was."""
    entry = _entry(workspace, path, present, created)
    places = splicing.occurrences(present, entry) if entry else []
    return splicing.swap(present, *places[0], "")[0] if len(places) == 1 else None


def _entry(workspace: Workspace, path: str, present: str, created: str) -> str | None:
    start = Note(path, created).body_start
    same_head = with_lf(present).startswith(created[:start])
    return created[start:] if start and same_head and not workspace.is_note(path) else None
