"""The list of notes, and each note with its links and the sources of its dreamed lines."""

from contextlib import suppress
from typing import NamedTuple

from hippo_core.errors import HippoError
from hippo_core.notes import (
    LinkResolver,
    Note,
    as_text,
    front_matter_values,
    read_document,
    read_note,
)
from hippo_core.real_paths import real_path
from hippo_core.redaction import redact
from hippo_core.terms import fold
from hippo_core.workspace import Workspace
from hippo_web.backlinks import Backlinks
from hippo_web.change_cards import open_changes
from hippo_web.handling import NotFoundError, Values, Visit, view
from hippo_web.rendering import render_note

_PAGE_SIZE = 50
_BACKLINKS = Backlinks()


class _Listed(NamedTuple):
    path: str
    title: str
    about: str


@view("/notes", "notes.html")
def notes(visit: Visit) -> Values:
    workspace = visit.app.require_workspace()
    paths = _paths(workspace)
    for word in fold(visit.text("name")).casefold().split():
        paths = [path for path in paths if word in fold(path).casefold()]
    paged = visit.paged(
        sorted(paths, key=lambda path: (not workspace.is_note(path), path.casefold())), _PAGE_SIZE
    )
    return {
        "paged": paged,
        "notes": [_listed(workspace, path) for path in paged.items],
        "is_document": workspace.is_document,
        "has_documents": bool(workspace.settings.documents),
        "folder": workspace.settings.notes_dir,
    }


@view("/notes/{path:path}", "note.html")
def note(visit: Visit) -> Values:
    workspace, path = visit.app.require_workspace(), visit.text("path")
    paths = _paths(workspace)
    path = real_path(workspace.root, path) or path
    found = _redacted(workspace, path) if path in paths else None
    if found is None:
        raise NotFoundError("there is no such note")
    names = LinkResolver(workspace.settings.notes_dir, lambda: paths, workspace.store.exists)
    changes = open_changes(visit.app)
    traced = changes.trace(found)
    sources = {line: number for number, t in enumerate(traced, 1) for line in t.lines}
    return {
        "note": found,
        "body": render_note(found, names, sources),
        "backlinks": visit.paged(_BACKLINKS.to(path, workspace, paths, names), _PAGE_SIZE),
        "traced": [(t, changes.evidence(t.proposal, t.receipt)) for t in traced],
    }


def _paths(workspace: Workspace) -> list[str]:
    return list(dict.fromkeys([*workspace.note_paths(), *workspace.document_paths()]))


def _redacted(workspace: Workspace, path: str) -> Note | None:
    found = read_note(workspace, path) or read_document(workspace, path)
    return found and Note(path, redact(found.text))


def _listed(workspace: Workspace, path: str) -> _Listed:
    bare = Note(path, "")
    try:
        found = _redacted(workspace, path) or bare
    except HippoError as error:
        return _Listed(path, bare.name, str(error))
    prose = (block.strip() for block in found.body.split("\n\n") if block.lstrip()[:1].isalnum())
    with suppress(ValueError):
        if described := as_text(front_matter_values(found).get("description")):
            return _Listed(path, found.title, described)
    return _Listed(path, found.title, next(prose, ""))
