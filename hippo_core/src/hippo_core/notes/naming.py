"""Finds the note that a person or an agent names."""

from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.notes.links import NoteNames
from hippo_core.notes.note import Note, decode_note, read_note
from hippo_core.real_paths import real_path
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


def require_note_or_document(
    app: Hippo, workspace: Workspace, given: str, *, unlisted: bool = False
) -> Note:
    """A document is named by its path or a link's. `unlisted` admits the team's other Markdown."""
    file = Path(given).expanduser()
    places = [folder / file.name for folder in app.same_places(file.parent)]
    for place in (*places, workspace.root / file):
        if place.is_relative_to(workspace.root):
            path = real_path(workspace.root, place.relative_to(workspace.root).as_posix()) or ""
            if workspace.is_note(path) or workspace.is_document(path) or unlisted:
                data = workspace.store.read(path) if workspace.is_markdown(path) else None
                if data is not None:
                    return decode_note(path, data)
    return require_note(app, workspace, given)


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
