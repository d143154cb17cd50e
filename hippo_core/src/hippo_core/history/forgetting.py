"""Removes a session for good."""

from hippo_core.app import Hippo
from hippo_core.errors import HippoError, NotYoursError
from hippo_core.history.lookup import unique_id
from hippo_core.history.side_files import delivery_file, erase_deliveries, erase_derived
from hippo_core.recallable import Asking
from hippo_core.sessions.record import all_records, record_path
from hippo_core.sessions.sharing import all_shared, withdraw
from hippo_core.storage import Scope
from hippo_core.workspace import Workspace


def forget_session(app: Hippo, prefix: str) -> list[str]:
    """Erase the session and its sub-agents from the index and the records; returns their ids."""
    sessions, workspaces = app.index.sessions(), list(app.all_workspaces())
    # History may lack a session that was only declared, or that ran on one's other machine.
    shared = [(workspace, *own) for workspace in workspaces for own in _own_shared(app, workspace)]
    known = {*(session.id for session in sessions), *(session for *_, session in shared)}
    if delivery_file(app, prefix).exists():
        known.add(prefix)
    ids = [unique_id(prefix, known, "session", "hippo sessions")]
    owner = next((session.owner for session in sessions if session.id == ids[0]), None)
    if owner and app.index.team:
        raise NotYoursError(f"the session {ids[0]} is {owner}'s; ask them to forget it")
    sessions = [session for session in sessions if session.owner == owner]
    for id in ids:
        ids += [
            session.id for session in sessions if session.parent == id and session.id not in ids
        ]
    # Records go first: once the index lacks the session, nothing could name it for a second try.
    for workspace, name, session in shared:
        if session in ids:
            withdraw(workspace, name)
    for workspace in workspaces:
        for id in ids:
            workspace.store.delete(record_path(id))
    for _, meaning in app.plugins.collect("hippo_meaning", app=app):
        meaning.forget(ids)
    erase_deliveries(app, ids)
    with app.index.writer(wait=600) as writer:
        erase_derived(app, ids)
        for id in ids:
            writer.forget(id)
    return ids


def _own_shared(app: Hippo, workspace: Workspace) -> set[tuple[str, str]]:
    """The name and the session of each handoff that this person shared."""
    owner = app.owner_in(workspace.root)
    own = {(n, h.session) for n, h in all_shared(workspace, app.warn) if h.owner == owner}
    return own | {(r.shared_as, r.id) for r in all_records(workspace, app.warn) if r.shared_as}


def forget_item(app: Hippo, prefix: str) -> str:
    """Erase one of a plugin's records, such as a memory, and return its id."""
    for offered in app.recallables(Asking(app.workspace, Scope(), archived=True)):
        if prefix and (id := offered.forget(prefix)):
            return id
    raise HippoError(
        f"no memory has an id that starts with {prefix!r}; for a session, add --session"
    )
