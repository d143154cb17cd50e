"""The repository's other Markdown that people and agents rely on."""

from collections.abc import Callable, Iterable, Iterator

from hippo_core.errors import HippoError
from hippo_core.notes.note import Note, decode_note
from hippo_core.real_paths import real_path
from hippo_core.workspace import Workspace


def read_document(workspace: Workspace, path: str) -> Note | None:
    """The document at `path` or behind a link there, or None. One that is unreadable raises."""
    path = real_path(workspace.root, path) or path
    data = workspace.store.read(path) if workspace.is_document(path) else None
    return None if data is None else decode_note(path, data)


def read_documents(workspace: Workspace, warn: Callable[[str], None]) -> Iterator[Note]:
    """Also those that are notes."""
    return _read(workspace, workspace.documents(), warn)


def documents_beside_notes(workspace: Workspace, warn: Callable[[str], None]) -> Iterator[Note]:
    """Those that are no notes, nearest to the root first. Each is read when it is asked for."""
    return _read(workspace, (p for p in workspace.documents() if not workspace.is_note(p)), warn)


def _read(
    workspace: Workspace, paths: Iterable[str], warn: Callable[[str], None]
) -> Iterator[Note]:
    for path in paths:
        try:
            if (data := workspace.store.read(path)) is not None:
                yield decode_note(path, data)
        except HippoError as error:
            warn(str(error))
