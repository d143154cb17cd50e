"""What is wrong with a workspace's notes."""

import posixpath
import re
from collections.abc import Callable, Iterator

from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_core.notes.front_matter import FrontMatter, front_matter
from hippo_core.notes.links import NoteNames, link_targets
from hippo_core.notes.note import Note, read_notes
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


def staleness(workspace: Workspace, keys: FrontMatter) -> Iterator[str]:
    """Signs that a note is out of date. A file's own time is none: cloning resets it."""
    if keys.review_after and keys.review_after < clock.now().date():
        yield f"review was due on {keys.review_after}"
    for source in keys.sources:
        if _is_gone(workspace, re.sub(r"(#.*|:[\d-]+)$", "", source)):
            yield f"its source {source} is gone"


def _is_gone(workspace: Workspace, source: str) -> bool:
    is_prose = " " in source and not re.search(r"\.\w+$", source)
    if is_prose or "://" in source or source.startswith("[[") or "*" in source:
        return False
    try:
        return not workspace.store.exists(posixpath.normpath(source))
    except HippoError:
        return False  # Outside the workspace, where hippo does not look.


def _other_files(workspace: Workspace) -> Iterator[str]:
    everything = workspace.store.walk(workspace.settings.notes_dir)
    return (path for path in everything if not workspace.is_note(path))
