"""Handoffs that their owners commit, so that anyone's dream can fold them in."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from hashlib import sha256

from attrs import evolve, frozen

from hippo_core import clock, records
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.redaction import redact
from hippo_core.sessions.record import MAX_HANDOFF_CHARACTERS, SessionRecord, load_record
from hippo_core.text import one_line
from hippo_core.workspace import Workspace

FOLDER = ".hippo/handoffs"
FRESH_FOR = timedelta(days=30)
"""Keeps a first ingest from handing the team years of history to pay for."""

_NAME = re.compile(r"[\w-]{1,40}/[0-9a-f]{16}")
_MAX_FILE_BYTES = 1 << 20


@frozen
class SharedHandoff:
    session: str
    owner: str
    ended: datetime
    handoff: str
    tool: str | None = None
    notes_touched: tuple[str, ...] = ()
    notes_cited: tuple[str, ...] = ()
    notes_read: tuple[str, ...] = ()
    no_change: bool = False
    branch: str | None = None

    def as_record(self, name: str) -> SessionRecord:
        """It goes by its file's name, since two people may give their sessions the same id."""
        return SessionRecord(
            name,
            tool=self.tool and one_line(redact(self.tool), 60),
            owner=one_line(redact(self.owner), 60),
            ended=self.ended,
            notes_touched=self.notes_touched,
            notes_cited=self.notes_cited,
            notes_read=self.notes_read,
            handoff=redact(self.handoff),
            no_change="Its owner said so." if self.no_change else None,
            shared_as=name,
        )


def share(app: Hippo, workspace: Workspace, record: SessionRecord) -> SessionRecord:
    """Write the handoff for the team, if this person wants that. Returns the record to save."""
    if not (app.config.share_handoffs and record.handoff and record.ended) or record.parent:
        return record
    if record.ended < clock.now() - FRESH_FOR or record.id in app.excluded_sessions():
        return record
    owner = app.owner_in(workspace.root)
    unique = sha256(f"{owner}\n{record.id}\n{record.started}".encode()).hexdigest()[:16]
    name = record.shared_as or f"{_folder_name(owner)}/{unique}"
    shared = SharedHandoff(
        record.id,
        owner,
        record.ended,
        redact(record.handoff),
        record.tool,
        record.notes_touched,
        record.notes_cited,
        record.notes_read,
        bool(record.no_change),
        record.branch,
    )
    records.refuse_newer(workspace.store, _path(name))
    workspace.store.write(_path(name), records.dump(shared))
    return evolve(record, shared_as=name)


def withdraw(workspace: Workspace, name: str) -> None:
    workspace.store.delete(_path(name))


def scrub_shared(app: Hippo, workspace: Workspace, clean: Callable[[str], str]) -> None:
    for name, shared in list(all_shared(workspace, app.warn)):
        branch = shared.branch and clean(shared.branch)
        if (kept := evolve(shared, handoff=clean(shared.handoff), branch=branch)) != shared:
            workspace.store.write(_path(name), records.dump(kept))


def all_shared(
    workspace: Workspace, warn: Callable[[str], None]
) -> Iterator[tuple[str, SharedHandoff]]:
    """Everyone's, each with its name. One that cannot be used is a warning."""
    try:
        paths = workspace.store.walk(FOLDER)
    except HippoError as error:
        warn(str(error))
        return
    for path in paths:
        try:
            if found := shared_at(workspace, path):
                yield found
        except HippoError as error:
            warn(str(error))


def shared_at(workspace: Workspace, path: str) -> tuple[str, SharedHandoff] | None:
    """The handoff in a file below `.hippo/handoffs/`, with its name."""
    name = path[len(FOLDER) + 1 :].removesuffix(".json")
    if not _NAME.fullmatch(name) or path != _path(name):
        raise HippoError(f"{path} is not named as a shared handoff is; remove it")
    shared = _load(workspace, path)
    return (name, shared) if shared else None


def cited_record(workspace: Workspace, id: str) -> SessionRecord | None:
    """The record of one's own session, or the shared handoff of this name."""
    if _NAME.fullmatch(id) and (shared := _load(workspace, _path(id))):
        return shared.as_record(id)
    return None if id in workspace.hidden_sessions() else load_record(workspace, id)


def _load(workspace: Workspace, path: str) -> SharedHandoff | None:
    shared = records.load(SharedHandoff, workspace.store, path, max_bytes=_MAX_FILE_BYTES)
    if shared and len(shared.handoff) > 2 * MAX_HANDOFF_CHARACTERS:  # redaction can lengthen it
        raise HippoError(f"{path} is too long for a handoff; shorten it or remove it")
    return None if shared and shared.session in workspace.hidden_sessions() else shared


def _folder_name(owner: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", owner.casefold()))
    return "-".join(words)[:40] or "unknown"


def _path(name: str) -> str:
    return f"{FOLDER}/{name}.json"
