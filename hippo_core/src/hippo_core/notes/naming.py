"""Finds the note that a person or an agent names."""

from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.notes.links import NoteNames
from hippo_core.notes.note import Note, read_note
from hippo_core.workspace import Workspace


def require_note(app: Hippo, workspace: Workspace, given: str) -> Note:
    """`given` is a path from the current folder or the workspace, or what a link would say."""
    names = NoteNames(workspace)
    path = note_at(app, workspace, Path(given).expanduser())
    if not (path and path in names):
        path = names.resolve(given.removeprefix("[[").removesuffix("]]"))
    note = read_note(workspace, path) if path else None
    if note is None:
        raise HippoError(
            f"{given} names no single note in {workspace.settings.notes_dir}/; give its path"
        )
    return note


def note_at(app: Hippo, workspace: Workspace, file: Path) -> str | None:
    """The workspace path of a file that is or would be a note, also by way of a worktree."""
    if file.suffix.lower() != ".md":
        return None
    for place in (*(folder / file.name for folder in app.same_places(file.parent)), file.resolve()):
        if place.is_relative_to(workspace.root):
            path = place.relative_to(workspace.root).as_posix()
            if workspace.is_note(path):
                return path
    return None
