"""What is wrong with a workspace's notes."""

import posixpath
from collections.abc import Callable, Iterator

from hippo_core.notes import (
    LinkResolver,
    Note,
    Templates,
    front_matter,
    read_notes,
    staleness,
)
from hippo_core.workspace import Workspace


def lint(workspace: Workspace) -> list[str]:
    """A line for each finding, starting with the note's path."""
    findings: list[str] = []
    for note, _, what in findings_in(workspace, findings.append):
        findings.append(f"{note.path}: {what}")
    return findings


def findings_in(
    workspace: Workspace, warn: Callable[[str], None]
) -> Iterator[tuple[Note, str | None, str]]:
    """Each finding, after its note and the text it is about. Unreadable front matter has none."""
    store = workspace.store
    names = LinkResolver(workspace.settings.notes_dir, workspace.note_paths, store.exists)
    templates = Templates(store.read)
    files = {posixpath.basename(path).casefold() for path in _other_files(workspace)}
    for note in read_notes(workspace, warn):
        if note in templates:
            continue
        keys = front_matter(note)
        for what in keys.problems:
            yield note, None if what.startswith("front matter") else what.split(" ")[0], what
        for link in names.broken_in(note):
            spellings = {posixpath.basename(link.target).casefold() + end for end in ("", ".md")}
            if not spellings & files:
                yield note, link.written, link.complaint
        for what in staleness(workspace, keys):
            yield note, "review_after:" if what.startswith("review") else "sources:", what


def _other_files(workspace: Workspace) -> Iterator[str]:
    everything = workspace.store.walk(workspace.settings.notes_dir)
    return (path for path in everything if not workspace.is_note(path))
