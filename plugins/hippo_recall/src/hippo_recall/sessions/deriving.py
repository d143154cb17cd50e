"""Works out session records from history, since people forget to end sessions."""

from contextlib import suppress

from attrs import evolve

from hippo_core import records
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.notes import NoteNames
from hippo_core.sessions import SessionRecord, load_record, record_path, save_record, share
from hippo_core.storage import Index, Session
from hippo_core.text import clip
from hippo_core.workspace import Workspace
from hippo_recall.sessions.belonging import mentioned_notes, ran_inside

_PROGRESS = ".hippo/local/derived.json"
_HANDOFF_CHARACTERS = 6000
_PAGE = 20


def derive_records(app: Hippo, workspace: Workspace, *, full: bool = False) -> int:
    """Update the records of the workspace's sessions that changed, and say how many did."""
    done = 0 if full else _derived_revision(app, workspace)
    names, written, failed = NoteNames(workspace), 0, False
    sessions = app.index.sessions(after_revision=done)
    for session in sessions:
        try:
            written += _derive(app, workspace, names, session)
        except HippoError as error:
            app.warn(str(error))
            failed = True
    # After a failure the same sessions are tried again, by when the cause may be mended.
    if sessions and not failed:
        last = max(sessions, key=lambda session: session.revision)
        progress = {"session": last.id, "revision": last.revision}
        workspace.store.write(_PROGRESS, records.dump(progress))
    return written


def derive_record(app: Hippo, workspace: Workspace, id: str) -> None:
    """Fill in one session's record, if history holds the session."""
    if session := app.index.session(id):
        _derive(app, workspace, NoteNames(workspace), session)


def _derived_revision(app: Hippo, workspace: Workspace) -> int:
    """How far the records are up to date. A new index counts anew, and so must they."""
    with suppress(HippoError, LookupError, TypeError):
        progress = records.read_values(workspace.store.read(_PROGRESS) or b"", _PROGRESS)
        witness = app.index.session(str(progress["session"]))
        if witness and witness.revision >= progress["revision"]:
            return int(progress["revision"])
    return 0


def _derive(app: Hippo, workspace: Workspace, names: NoteNames, session: Session) -> bool:
    if session.started is None or session.owner:
        return False
    if session.elsewhere and not workspace.store.exists(record_path(session.id)):
        return False
    notes = mentioned_notes(app, workspace, names, session)
    inside = ran_inside(app, workspace, session)
    declared = workspace.store.exists(record_path(session.id))
    if not (declared or any(notes.values()) or (inside and not session.parent)):
        return False
    found = {
        "tool": session.agent,
        "task": session.task,
        "started": session.started,
        "ended": session.ended,
        "parent": session.parent,
        "notes_touched": tuple(notes["edit"]),
        "notes_cited": tuple(notes["link"]),
        # A note that the session edited but left out of its declaration is still worth verifying.
        "notes_read": tuple(notes["read"] | notes["edit"]),
        "handoff": _last_answer(app.index, session),
    }
    with app.lock("sessions", workspace):
        before = load_record(workspace, session.id)
        record = before or SessionRecord(
            session.id, owner=app.owner_in(workspace.root), derived=True
        )
        record = evolve(record, **{k: v for k, v in found.items() if k not in record.declared})  # type: ignore[arg-type]
        pointed_at = {*record.notes_touched, *record.notes_cited}
        record = evolve(
            record, notes_read=tuple(p for p in record.notes_read if p not in pointed_at)
        )
        if record != before:
            # The last answer of a session that only looked in is another project's business.
            if inside or "handoff" in record.declared:
                record = share(app, workspace, record)
            save_record(workspace, record)
    return record != before


def _last_answer(index: Index, session: Session) -> str | None:
    for stop in range(session.turns, 0, -_PAGE):
        for turn in reversed(list(index.turns(session.id, max(0, stop - _PAGE), stop))):
            if turn.role == "assistant" and turn.is_original and turn.text.strip():
                return clip(turn.text.strip(), _HANDOFF_CHARACTERS)
    return None
