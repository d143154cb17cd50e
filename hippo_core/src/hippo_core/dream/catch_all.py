"""The note that learns from sessions which point at no other, and its continuations."""

from hippo_core.errors import HippoError
from hippo_core.gate.changes import Change, Submission, digest
from hippo_core.notes.note import Note, read_note
from hippo_core.workspace import Workspace

MAX_BYTES = 16 * 1024
# A pass adds only what fits a note's subject, so the note must say that it takes any.
_FRONT_MATTER = "---\ndescription: Gathers general lessons that belong in no other note yet.\n---\n"


def current_catch_all(workspace: Workspace) -> tuple[Note, int] | None:
    """The last note of the series, and its number."""
    first = workspace.settings.catch_all_note
    if first is None:
        return None
    number = 1
    while workspace.store.exists(_path(first, number + 1)):
        number += 1
    note = read_note(workspace, _path(first, number))
    if note is None:
        raise HippoError(f"catch_all_note names {first}, which is no note; create it or unset it")
    return note, number


def continuation(workspace: Workspace, note: Note, number: int) -> Submission | None:
    if len(note.text.encode()) <= MAX_BYTES:
        return None
    following = Note(_path(workspace.settings.catch_all_note or "", number + 1), "")
    opening = f"{_FRONT_MATTER}# {following.name}\n\nContinues [[{note.name}]].\n"
    reason = f"{note.path} is over {MAX_BYTES >> 10} KiB."
    changes = (
        Change(following.path, "create", opening, None, reason=reason),
        Change(
            note.path,
            "append",
            f"Continued in [[{following.name}]].",
            digest(note.text),
            reason=reason,
        ),
    )
    return Submission(changes, "catch-all", "fixed")


def _path(first: str, number: int) -> str:
    return first if number == 1 else f"{first[:-3]} {number}{first[-3:]}"
