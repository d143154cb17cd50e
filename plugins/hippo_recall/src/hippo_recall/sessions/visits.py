"""The part of another project's session that concerns this workspace's notes."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from hippo_core.app import Hippo
from hippo_core.notes import NoteNames
from hippo_core.sessions import SessionRecord
from hippo_core.storage import Session, Turn
from hippo_core.workspace import Workspace
from hippo_recall.sessions.belonging import is_own, uses_of_notes


def visit_of(
    app: Hippo, workspace: Workspace, names: NoteNames, session: Session, record: SessionRecord
) -> list[Turn] | None:
    """None unless the session is another project's, and was not declared here.

    A visit is each request during which it used a note: what was said, and the calls on notes.
    """
    if record.declared or not record.derived or is_own(app, workspace, session):
        return None
    uses = list(uses_of_notes(app, workspace, names, session))
    if not uses:
        return None  # Its record proves more than its turns do, as when the workspace has moved.
    ordinals, files = {use.ordinal for use in uses}, {PurePosixPath(u.note).name for u in uses}

    def concerns_notes(turn: Turn) -> bool:
        is_call_on_note = turn.role == "tool_use" and any(file in turn.text for file in files)
        return turn.is_prose or turn.ordinal in ordinals or is_call_on_note

    return [
        turn
        for request in _requests(app, session)
        if any(turn.ordinal in ordinals for turn in request)
        for turn in request
        if turn.is_original and concerns_notes(turn)
    ]


def _requests(app: Hippo, session: Session) -> Iterator[list[Turn]]:
    request: list[Turn] = []
    for turn in app.index.turns(session.id):
        if turn.origin == "human" and request and request[-1].origin != "human":
            yield request
            request = []
        request.append(turn)
    yield request
