"""Takes sessions or a text out of a workspace's records and shared handoffs."""

from collections.abc import Callable, Collection

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.sessions.record import all_records, record_path, save_record
from hippo_core.sessions.sharing import all_shared, scrub_shared, withdraw
from hippo_core.workspace import Workspace


def own_handoffs(app: Hippo, workspace: Workspace) -> set[tuple[str, str]]:
    """The name and the session of each handoff that this person shared."""
    owner = app.owner_in(workspace.root)
    own = {(n, h.session) for n, h in all_shared(workspace, app.warn) if h.owner == owner}
    return own | {(r.shared_as, r.id) for r in all_records(workspace, app.warn) if r.shared_as}


def erase_sessions(app: Hippo, workspace: Workspace, sessions: Collection[str]) -> None:
    for name, session in own_handoffs(app, workspace):
        if session in sessions:
            withdraw(workspace, name)
    for session in sessions:
        workspace.store.delete(record_path(session))


def erase_text(app: Hippo, workspace: Workspace, clean: Callable[[str], str]) -> None:
    with app.lock("sessions", workspace):
        for record in all_records(workspace, app.warn):
            cleaned = evolve(
                record,
                task=record.task and clean(record.task),
                handoff=record.handoff and clean(record.handoff),
                no_change=record.no_change and clean(record.no_change),
                branch=record.branch and clean(record.branch),
            )
            if cleaned != record:
                save_record(workspace, cleaned)
        scrub_shared(app, workspace, clean)
