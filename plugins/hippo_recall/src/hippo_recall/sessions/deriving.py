"""Works out session records from history, since people forget to end sessions."""

from collections.abc import Sequence
from contextlib import suppress

from attrs import evolve

from hippo_core import records
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.notes import NoteNames
from hippo_core.sessions import SessionRecord, load_record, record_path, save_record, share
from hippo_core.storage import Index, Session, Turn
from hippo_core.text import clip, one_line
from hippo_core.workspace import Workspace
from hippo_recall.sessions.belonging import is_own, mentioned_notes, ran_inside
from hippo_recall.sessions.visits import visit_of

_PROGRESS = ".hippo/local/derived.json"
_HANDOFF_CHARACTERS, _TASK_CHARACTERS = 6000, 300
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
        progress = {"session": last.id, "revision": last.revision, "hidden": _hidden(app)}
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
        witness = app.whole_index.session(str(progress["session"]))
        # A session that was passed over while it was hidden must get its record.
        is_complete = set(progress.get("hidden", ())).issubset(_hidden(app))
        if witness and is_complete and witness.revision >= progress["revision"]:
            return int(progress["revision"])
    return 0


def _hidden(app: Hippo) -> list[str]:
    return sorted(app.exclusion.indexed) if app.config.exclude else []


def _derive(app: Hippo, workspace: Workspace, names: NoteNames, session: Session) -> bool:
    if session.started is None or session.owner:
        return False
    if session.elsewhere and not workspace.store.exists(record_path(session.id)):
        return False
    stored = load_record(workspace, session.id)
    known = stored or SessionRecord(session.id, derived=True)
    declared = bool(known.declared) or not known.derived
    notes = mentioned_notes(app, workspace, names, session, declared=declared)
    inside = ran_inside(app, workspace, session)
    goes_on = stored and is_own(app, workspace, session)
    if not (declared or goes_on or any(notes.values()) or (inside and not session.parent)):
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
    # History that an earlier release read has `HEAD` for no branch.
    found |= {"branch": session.branch} if inside and session.branch not in (None, "HEAD") else {}
    if (visit := visit_of(app, workspace, names, session, known)) is not None:
        asked = next((turn.text for turn in visit if turn.origin == "human"), None)
        found |= {"task": asked and one_line(asked, _TASK_CHARACTERS), "handoff": _answer_in(visit)}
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
        if answer := _answer_in(list(index.turns(session.id, max(0, stop - _PAGE), stop))):
            return answer
    return None


def _answer_in(turns: Sequence[Turn]) -> str | None:
    for turn in reversed(turns):
        if turn.role == "assistant" and turn.is_original and turn.text.strip():
            return clip(turn.text.strip(), _HANDOFF_CHARACTERS)
    return None
