"""Removes a session for good."""

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.history.lookup import find_session
from hippo_core.recallable import Asking
from hippo_core.sessions.record import record_path
from hippo_core.storage import Scope


def forget_session(app: Hippo, prefix: str) -> list[str]:
    """Erase the session and its sub-agents from the index and the records; returns their ids."""
    ids = [find_session(app.index, prefix).id]
    sessions = app.index.sessions()
    for id in ids:
        ids += [
            session.id for session in sessions if session.parent == id and session.id not in ids
        ]
    # Records go first: once the index lacks the session, nothing could name it for a second try.
    for workspace in app.all_workspaces():
        for id in ids:
            workspace.store.delete(record_path(id))
    for _, meaning in app.plugins.collect("hippo_meaning", app=app):
        meaning.forget(ids)
    with app.index.writer(wait=600) as writer:
        for id in ids:
            writer.forget(id)
    return ids


def forget_item(app: Hippo, prefix: str) -> str:
    """Erase one of a plugin's records, such as a memory, and return its id."""
    for offered in app.recallables(Asking(app.workspace, Scope(), archived=True)):
        if prefix and (id := offered.forget(prefix)):
            return id
    raise HippoError(
        f"no memory has an id that starts with {prefix!r}; for a session, add --session"
    )
