"""Which sessions are a workspace's own, and the removal of records that others left in it."""

from contextlib import suppress
from pathlib import Path

from hippo_core import records
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.notes import NoteNames, note_at
from hippo_core.sessions import SESSIONS, SessionRecord, withdraw
from hippo_core.storage import Session
from hippo_core.workspace import Workspace

_CHECKED = ".hippo/local/own-records.json"


def mentioned_notes(
    app: Hippo, workspace: Workspace, names: NoteNames, session: Session
) -> dict[str, dict[str, None]]:
    """The workspace's notes that the session mentions, in order, by what it did to them."""
    home = _home(app, session)
    notes: dict[str, dict[str, None]] = {"edit": {}, "link": {}, "read": {}}
    for _, mention in app.index.mentions(session.id):
        if mention.action == "link":
            # In another workspace, a link names one of that workspace's notes.
            path = names.resolve(mention.target) if home in (None, workspace.root) else None
        else:
            path = note_at(app, workspace, Path(mention.target))
        if path:
            notes[mention.action][path] = None
    return notes


def ran_inside(app: Hippo, workspace: Workspace, session: Session) -> bool:
    if not session.cwd:
        return False
    cwd, home = Path(session.cwd), _home(app, session)
    if home and home != workspace.root and home.is_relative_to(workspace.root):
        return False
    places = (cwd.resolve(), app.in_main_checkout(cwd))
    return any(place.is_relative_to(workspace.root) for place in places)


def _home(app: Hippo, session: Session) -> Path | None:
    return app.registered_root_for(Path(session.cwd)) if session.cwd else None


def remove_foreign_records(app: Hippo, workspace: Workspace, *, full: bool = False) -> int:
    """Remove the derived records of other projects' sessions, and say how many there were."""
    store, roots = workspace.store, sorted(map(str, app.registered_roots))
    kept: set[str] = set()
    # A record is judged once, and again when a new workspace may have claimed its session.
    with suppress(HippoError, LookupError, TypeError):
        checked = records.read_values(store.read(_CHECKED) or b"", _CHECKED)
        kept = set(checked["kept"]) if checked["workspaces"] == roots and not full else kept
    unjudged = [path for path in store.walk(SESSIONS) if path not in kept]
    if not unjudged:
        return 0
    names, removed = NoteNames(workspace), 0
    for path in unjudged:
        with app.as_warning(), app.lock("sessions", workspace):
            record = records.load(SessionRecord, store, path)
            if record and _is_foreign(app, workspace, names, record):
                if record.shared_as:
                    withdraw(workspace, record.shared_as)
                store.delete(path)
                removed += 1
            else:
                kept.add(path)
    checked = {"workspaces": roots, "kept": sorted(kept)}
    store.write(_CHECKED, records.dump(checked, ensure_ascii=True))
    return removed


def _is_foreign(app: Hippo, workspace: Workspace, names: NoteNames, record: SessionRecord) -> bool:
    """In doubt a record stays: its folder or its note may be gone, and with it the proof."""
    session = app.index.session(record.id) if record.derived and not record.declared else None
    if session is None or not session.cwd or ran_inside(app, workspace, session):
        return False
    if session.project == app.project(workspace.root) and not Path(session.cwd).exists():
        return False
    named = (*record.notes_touched, *record.notes_cited, *record.notes_read)
    if any(path not in names for path in named):
        return False
    return not any(mentioned_notes(app, workspace, names, session).values())
