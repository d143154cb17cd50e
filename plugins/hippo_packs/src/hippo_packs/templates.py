"""Copies a pack's templates into the notes."""

import posixpath

from hippo_core.workspace import Workspace
from hippo_packs.checking import Pack


def missing_templates(workspace: Workspace, pack: Pack) -> dict[str, str]:
    """The text of each, by the path of the note that it would become.

    A note of the same name, in any folder, is taken for the template's own.
    """
    names = {posixpath.basename(path).casefold() for path in workspace.note_paths()}
    wanted = {
        posixpath.normpath(path.replace("templates", workspace.settings.notes_dir, 1)): path
        for path in pack.templates
        if posixpath.basename(path).casefold() not in names
    }
    return {
        note: pack.files[path]
        for note, path in wanted.items()
        if workspace.is_note(note) and not workspace.store.exists(note)
    }
