"""The record of one session in a workspace."""

from collections.abc import Callable, Iterator
from datetime import datetime
from urllib.parse import quote

from attrs import frozen

from hippo_core import records
from hippo_core.errors import HippoError
from hippo_core.workspace import Workspace

SESSIONS = ".hippo/sessions"
MAX_HANDOFF_CHARACTERS = 100_000
_MAX_FILE_NAME = 200


@frozen
class SessionRecord:
    id: str
    tool: str | None = None
    owner: str | None = None
    task: str | None = None
    started: datetime | None = None
    ended: datetime | None = None
    notes_touched: tuple[str, ...] = ()
    notes_cited: tuple[str, ...] = ()
    notes_read: tuple[str, ...] = ()
    handoff: str | None = None
    no_change: str | None = None
    """Why the session has nothing for the notes."""
    parent: str | None = None
    derived: bool = False
    """True until someone declares the session's end."""
    declared: tuple[str, ...] = ()
    """The fields that were declared, which its transcript cannot change."""
    shared_as: str | None = None
    """The name of its handoff below `.hippo/handoffs/`."""
    branch: str | None = None
    """As its transcript has it, or else where its end was declared."""


def record_path(session: str) -> str:
    name = quote(session, safe="", errors="replace")
    if not session.strip() or len(name) > _MAX_FILE_NAME or not session.isprintable():
        raise HippoError(f"{session[:40]!r} cannot be a session id; use 1 to 200 plain characters")
    return f"{SESSIONS}/{'%2E' + name[1:] if name[0] == '.' else name}.json"


def load_record(workspace: Workspace, session: str) -> SessionRecord | None:
    return records.load(SessionRecord, workspace.store, record_path(session))


def save_record(workspace: Workspace, record: SessionRecord) -> None:
    workspace.store.write(record_path(record.id), records.dump(record))


def all_records(workspace: Workspace, warn: Callable[[str], None]) -> Iterator[SessionRecord]:
    """Without those of the sessions that `exclude` hides."""
    found = records.load_all(SessionRecord, workspace.store, SESSIONS, warn)
    return (record for record in found if record.id not in workspace.hidden_sessions())
