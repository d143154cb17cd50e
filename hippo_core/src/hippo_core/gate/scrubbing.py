"""Takes a secret out of a plugin's notes. A change would keep what it removes, so this is none."""

from collections.abc import Callable, Iterable

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate.erasing import erase_text
from hippo_core.gate.gate import Gate
from hippo_core.notes import Note, read_note
from hippo_core.workspace import Workspace


def scrub_notes(
    app: Hippo,
    workspace: Workspace,
    paths: Iterable[str],
    clean: Callable[[str], str],
    rewrite: Callable[[Note], Note],
) -> list[str]:
    """Pass the record of changes through `clean`, and the notes that it alters through `rewrite`.

    It leaves no receipt and cannot be undone. Returns the notes that changed.
    """
    erase_text(app, workspace, clean)
    changed = []
    with Gate(app, workspace).writing():
        for path in paths:
            try:
                note = read_note(workspace.gated, path)
            except HippoError as error:
                app.warn(str(error))
                continue
            if note and clean(note.text) != note.text and (new := rewrite(note)) != note:
                workspace.store.write(path, new.data)
                changed.append(path)
    return changed
