"""Takes out of a workspace's records what other projects' sessions left there."""

from contextlib import suppress
from pathlib import Path

from hippo_core import records
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.notes import NoteNames
from hippo_core.sessions import SESSIONS, SessionRecord, withdraw
from hippo_core.storage import Session
from hippo_core.workspace import Workspace
from hippo_recall.sessions.belonging import is_own, mentioned_notes, ran_inside
from hippo_recall.sessions.deriving import derive_record

_CHECKED = ".hippo/local/own-records.json"
_RULES = 2
"""Raise it when the rules of belonging change, so that every record is judged again."""


def remove_foreign_records(app: Hippo, workspace: Workspace, *, full: bool = False) -> int:
    """Remove the derived records of other projects' sessions, and say how many there were."""
    store = workspace.store
    basis = {"rules": _RULES, "workspaces": sorted(map(str, app.registered_roots))}
    kept: set[str] = set()
    # A record is judged once, and again when a new workspace may have claimed its session.
    with suppress(HippoError, LookupError, TypeError):
        checked = records.read_values(store.read(_CHECKED) or b"", _CHECKED)
        if not full and all(checked[key] == value for key, value in basis.items()):
            kept = set(checked["kept"])
    unjudged = [path for path in store.walk(SESSIONS) if path not in kept]
    if not unjudged:
        return 0
    names, removed = NoteNames(workspace), 0
    for path in unjudged:
        with app.as_warning():
            with app.lock("sessions", workspace):
                record = records.load(SessionRecord, store, path)
                if not record or record.id in app.excluded_sessions():
                    continue
                outsider = _outsider(app, workspace, record)
                visits = outsider and any(mentioned_notes(app, workspace, names, outsider).values())
                if outsider and not (visits or _is_in_doubt(app, workspace, record, outsider)):
                    if record.shared_as:
                        withdraw(workspace, record.shared_as)
                    store.delete(path)
                    removed += 1
                    continue
            if visits:
                derive_record(app, workspace, record.id)  # It may tell of more than the visit.
            kept.add(path)
    store.write(_CHECKED, records.dump({**basis, "kept": sorted(kept)}, ensure_ascii=True))
    return removed


def _outsider(app: Hippo, workspace: Workspace, record: SessionRecord) -> Session | None:
    session = app.index.session(record.id) if record.derived and not record.declared else None
    return None if session is None or ran_inside(app, workspace, session) else session


def _is_in_doubt(app: Hippo, workspace: Workspace, record: SessionRecord, session: Session) -> bool:
    """In doubt a record stays: its folder or its note may be gone, and with it the proof."""
    opened = (*record.notes_touched, *record.notes_read)
    if not session.cwd:
        return bool(opened) or not record.notes_cited
    if not Path(session.cwd).exists():
        return bool(opened) or session.project == app.project(workspace.root)
    named = (*opened, *(record.notes_cited if is_own(app, workspace, session) else ()))
    return any(not workspace.holds(path) for path in named)
