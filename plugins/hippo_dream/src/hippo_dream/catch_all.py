"""The note that learns from sessions which point at no other, and its continuations."""

import posixpath

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import Change, Guarded, Submission
from hippo_core.notes import Note, read_note
from hippo_core.workspace import Workspace
from hippo_dream.settings import DreamSettings

MAX_BYTES = 16 * 1024
# A pass adds only what fits a note's subject, so the note must say that it takes any.
_FRONT_MATTER = "---\ndescription: Gathers general lessons that belong in no other note yet.\n---\n"


_FIRST_NOTE = """\
---
description: Lasting lessons, decisions and conventions that belong in no other note yet.
---
# Learned
"""


def start_catch_all(app: Hippo, workspace: Workspace) -> str:
    """Give a blank workspace its first one, and return the path."""
    path = posixpath.normpath(f"{workspace.settings.notes_dir}/Learned.md")
    if not workspace.store.exists(path):
        workspace.store.write(path, _FIRST_NOTE.encode())
    app.edit_settings(lambda table: table.update(catch_all_note=path), workspace.root)
    return path


def current_catch_all(workspace: Workspace) -> tuple[Note, int] | None:
    """The last note of the series, and its number."""
    first = DreamSettings.of(workspace).catch_all_note
    if first is None:
        return None
    number = 1
    while workspace.store.exists(_path(first, number + 1)):
        number += 1
    note = read_note(workspace, _path(first, number))
    if note is None:
        raise HippoError(f"catch_all_note names {first}, which is no note; create it or unset it")
    if workspace.is_document(note.path):
        raise HippoError(
            f"catch_all_note names {first}, a document, which takes no lessons; change it"
        )
    return note, number


def continuation(workspace: Workspace, note: Note, number: int) -> Submission | None:
    # Fixed wording waits for nobody, so it stays out of an agent's instructions.
    if len(note.text.encode()) <= MAX_BYTES or note.path in Guarded(workspace):
        return None
    following = Note(_path(DreamSettings.of(workspace).catch_all_note or "", number + 1), "")
    opening = f"{_FRONT_MATTER}# {following.name}\n\nContinues [[{note.name}]].\n"
    reason = f"{note.path} is over {MAX_BYTES >> 10} KiB."
    changes = (
        Change(following.path, "create", opening, None, reason=reason),
        Change(
            note.path,
            "append",
            f"Continued in [[{following.name}]].",
            note.digest,
            reason=reason,
        ),
    )
    return Submission(changes, "catch-all", "fixed")


def catch_all_series(workspace: Workspace, number: int) -> list[str]:
    """The paths of the series, up to the note of that number."""
    first = DreamSettings.of(workspace).catch_all_note or ""
    return [_path(first, earlier) for earlier in range(1, number + 1)]


def _path(first: str, number: int) -> str:
    return first if number == 1 else f"{first[:-3]} {number}{first[-3:]}"
