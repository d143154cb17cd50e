"""Takes text that turned out to be secret out of history and what was derived from it."""

import json
from collections.abc import Callable, Collection

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.history.ingest import ingest
from hippo_core.history.side_files import erase_derived
from hippo_core.sessions.deriving import derive_record
from hippo_core.sessions.log import write_log
from hippo_core.sessions.record import all_records, save_record
from hippo_core.sessions.sharing import scrub_shared
from hippo_core.storage import Bookmark
from hippo_core.workspace import Workspace

_REPORTS = ".hippo/reports"


def scrub_history(app: Hippo, clean: Callable[[str], str]) -> Collection[str]:
    """Pass all of history through `clean`, which writes `[redacted]` over what must go.

    Returns the sessions that changed. After a `HippoError` or a crash, call it again.
    """
    ingest(app)
    sessions: Collection[str] = ()
    if app.index.bookmarks() or app.index.sessions():
        with app.index.writer(wait=600) as writer:
            for bookmark in app.index.bookmarks().values():
                if (cleaned := _with_clean_calls(bookmark, clean)) != bookmark:
                    writer.append(cleaned, None, [])
            sessions = writer.scrub(clean)
    # An earlier run may have been killed between the archive and what is derived from it.
    erase_derived(app, {*sessions, *(each.id for each in app.index.sessions() if each.scrubbed)})
    if sessions:
        for _, meaning in app.plugins.collect("hippo_meaning", app=app):
            meaning.forget(sessions)
    for workspace in app.all_workspaces():
        _scrub_workspace(app, workspace, clean, sessions)
    return sessions


def _with_clean_calls(bookmark: Bookmark, clean: Callable[[str], str]) -> Bookmark:
    """A call that still waits for its result keeps the paths that it named."""
    state = json.loads(json.dumps(bookmark.state))
    for *_, files in state.get("calls", {}).values():
        files[:] = [[action, clean(path)] for action, path in files]
    return evolve(bookmark, state=state)


def _scrub_workspace(
    app: Hippo, workspace: Workspace, clean: Callable[[str], str], sessions: Collection[str]
) -> None:
    outdated = []
    with app.lock("sessions", workspace):
        for record in all_records(workspace, app.warn):
            cleaned = evolve(
                record,
                task=record.task and clean(record.task),
                handoff=record.handoff and clean(record.handoff),
                no_change=record.no_change and clean(record.no_change),
            )
            if cleaned != record:
                save_record(workspace, cleaned)
            if cleaned != record or record.id in sessions:
                outdated.append(record.id)
        scrub_shared(app, workspace, clean)
    # These shorten text, and may have cut a value where `clean` no longer knows it.
    for id in outdated:
        derive_record(app, workspace, id)
    store, log = workspace.store, workspace.settings.log_path
    if outdated and store.exists(log):
        with app.as_warning():
            write_log(app, workspace)
    for path in (log, *store.walk(_REPORTS)):
        text = (store.read(path) or b"").decode(errors="surrogateescape")
        if (kept := clean(text)) != text:
            store.write(path, kept.encode(errors="surrogateescape"))
