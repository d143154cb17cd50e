"""What is wrong with a workspace's notes."""

import posixpath
from collections.abc import Callable, Iterator

from hippo_core.notes import (
    Note,
    NoteNames,
    front_matter,
    link_targets,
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
    names = NoteNames(workspace)
    files = {posixpath.basename(path).casefold() for path in _other_files(workspace)}
    for note in read_notes(workspace, warn):
        keys = front_matter(note)
        for what in keys.problems:
            yield note, None if what.startswith("front matter") else what.split(" ")[0], what
        for target in link_targets(note.body):
            spellings = {posixpath.basename(target).casefold() + end for end in ("", ".md")}
            if not names.resolve(target, note.path) and not spellings & files:
                yield note, f"[[{target}", f"[[{target}]] leads to no single note"
        for what in staleness(workspace, keys):
            yield note, "review_after:" if what.startswith("review") else "sources:", what


def _other_files(workspace: Workspace) -> Iterator[str]:
    everything = workspace.store.walk(workspace.settings.notes_dir)
    return (path for path in everything if not workspace.is_note(path))
