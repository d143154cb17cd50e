"""Which sessions are a workspace's own, and which of its notes a session used."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.notes import NoteNames, note_at
from hippo_core.storage import Session
from hippo_core.workspace import Workspace


class Use(NamedTuple):
    ordinal: int
    action: str
    note: str


def mentioned_notes(
    app: Hippo, workspace: Workspace, names: NoteNames, session: Session, *, declared: bool = False
) -> dict[str, dict[str, None]]:
    """The workspace's notes that the session mentions, in order, by what it did to them."""
    notes: dict[str, dict[str, None]] = {"edit": {}, "link": {}, "read": {}}
    for use in uses_of_notes(app, workspace, names, session, declared=declared):
        notes[use.action][use.note] = None
    return notes


def uses_of_notes(
    app: Hippo, workspace: Workspace, names: NoteNames, session: Session, *, declared: bool = False
) -> Iterator[Use]:
    """Any project may have a note of some title, so a link alone does not say whose is meant.

    It counts from a session that is here or was `declared` here, or that has opened the note.
    """
    is_here = started_here = declared or is_own(app, workspace, session)
    opened = set()
    for ordinal, (action, target) in sorted(app.index.mentions(session.id), key=lambda m: m[0]):
        if action == "enter":
            is_here = started_here or _is_inside(app, workspace, Path(target))
        elif action == "link":
            # A full path may be by way of a worktree.
            note = note_at(app, workspace, Path(target)) if Path(target).is_absolute() else None
            if (note := note or names.resolve(target)) and (is_here or note in opened):
                yield Use(ordinal, action, note)
        elif (
            action in ("read", "edit")
            and Path(target).is_absolute()
            and (note := note_at(app, workspace, Path(target)))
        ):
            opened.add(note)
            yield Use(ordinal, action, note)


def is_own(app: Hippo, workspace: Workspace, session: Session) -> bool:
    """Whether it ran inside, or elsewhere in the same repository but in no other workspace."""
    if not session.elsewhere and ran_inside(app, workspace, session):
        return True
    home = app.registered_root_for(Path(session.cwd)) if session.cwd else None
    return home in (None, workspace.root) and session.project == app.project(workspace.root)


def ran_inside(app: Hippo, workspace: Workspace, session: Session) -> bool:
    if not (session.cwd and _is_inside(app, workspace, folder := Path(session.cwd))):
        return False
    # The folder may have held another repository then.
    return session.elsewhere or session.project in (None, app.project(folder), session.cwd)


def _is_inside(app: Hippo, workspace: Workspace, folder: Path) -> bool:
    if not folder.is_absolute():
        return False
    home = app.registered_root_for(folder)
    if home and home != workspace.root and home.is_relative_to(workspace.root):
        return False
    return any(place.is_relative_to(workspace.root) for place in app.same_places(folder))
