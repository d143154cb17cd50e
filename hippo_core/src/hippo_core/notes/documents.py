"""The repository's other Markdown that people and agents rely on."""

from collections.abc import Callable, Iterator
from pathlib import Path

from hippo_core.errors import HippoError
from hippo_core.notes.note import Note, decode_note
from hippo_core.real_paths import real_path
from hippo_core.workspace import Workspace


def find_documents(root: Path) -> list[str]:
    """The instruction files and docs below `root`, each real file once. It needs no workspace."""
    files = (*root.glob("*.md"), *root.glob("docs/**/*.md"))
    return sorted(file.relative_to(root).as_posix() for file in files if not file.is_symlink())


def read_document(workspace: Workspace, path: str) -> Note | None:
    """The document at `path` or behind a link there, or None. One that is unreadable raises."""
    path = real_path(workspace.root, path) or path
    data = workspace.store.read(path) if workspace.is_document(path) else None
    return None if data is None else decode_note(path, data)


def read_documents(workspace: Workspace, warn: Callable[[str], None]) -> Iterator[Note]:
    for path in workspace.document_paths():
        try:
            if document := read_document(workspace, path):
                yield document
        except HippoError as error:
            warn(str(error))
