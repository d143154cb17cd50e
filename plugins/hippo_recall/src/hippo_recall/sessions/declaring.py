"""What a person or an agent says about a session. It wins over what the transcript shows."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.history import all_erased
from hippo_core.hookspecs import hippo_branch
from hippo_core.notes import NoteNames, links_in, require_note
from hippo_core.redaction import redact
from hippo_core.sessions import (
    MAX_HANDOFF_CHARACTERS,
    SessionRecord,
    load_record,
    save_record,
    share,
)
from hippo_core.text import with_lf
from hippo_core.workspace import Workspace
from hippo_recall.sessions.deriving import derive_record


def start_session(
    app: Hippo, workspace: Workspace, session: str, *, agent: str | None, task: str | None
) -> SessionRecord:
    return _declare(app, workspace, session, tool=_tidy(agent), task=_tidy(task))


def end_session(
    app: Hippo,
    workspace: Workspace,
    session: str,
    cwd: Path,
    *,
    notes: Sequence[str] = (),
    handoff: str | None = None,
    no_change: str | None = None,
) -> SessionRecord:
    if len(handoff or "") > MAX_HANDOFF_CHARACTERS:
        raise HippoError(f"the handoff is over {MAX_HANDOFF_CHARACTERS:,} characters; shorten it")
    if notes and no_change:
        raise HippoError("a session that changed notes cannot say --no-change; give one of them")
    if handoff is not None and not handoff.strip():
        app.warn("the handoff is empty, so it was not recorded")
    names, handoff = NoteNames(workspace), _tidy(handoff)
    for link in links_in(handoff or ""):
        # A Markdown link may well be to code, or to a document that is no note.
        is_to_note = link.extension == "md" and not workspace.holds(link.target.removeprefix("./"))
        if (is_to_note or not link.is_markdown) and not names.resolve(link.target):
            shown = link.target if link.is_markdown else f"[[{link.target}]]"
            app.warn(f"the handoff links {shown}, which leads to no single note")
    touched = tuple(dict.fromkeys(_existing(app, workspace, notes)))
    is_here = app.project(cwd) == app.project(workspace.root)
    branch = app.plugins.first(hippo_branch, cwd if is_here else workspace.root)
    return _declare(
        app,
        workspace,
        session,
        ended=clock.now(),
        derived=False,
        notes_touched=() if no_change else touched or None,
        notes_cited=tuple(names.linked_in(handoff)) if handoff else () if no_change else None,
        handoff=handoff,
        no_change=_tidy(no_change),
        branch=_tidy(branch.name) if branch else None,
    )


def _declare(app: Hippo, workspace: Workspace, session: str, **fields: Any) -> SessionRecord:
    erased = all_erased(app)
    if session in erased.sessions:
        raise HippoError(f"the session {session} was forgotten, so nothing is recorded of it")
    given = {name: value for name, value in fields.items() if value is not None}
    given |= {name: erased.clean(value) for name, value in given.items() if isinstance(value, str)}
    with app.lock("sessions", workspace):
        record = load_record(workspace, session) or SessionRecord(
            session, owner=app.owner_in(workspace.root), started=clock.now(), derived=True
        )
        if given.get("notes_touched") or given.get("notes_cited"):
            record = evolve(record, no_change=None)
        # A bare start declares the id, which keeps the record from being cleaned away.
        declared = tuple(sorted({*record.declared, *given} - {"derived", "branch"})) or ("id",)
        record = evolve(record, **given, declared=declared)
        if "handoff" in declared or record.shared_as:
            record = share(app, workspace, record)
        save_record(workspace, record)
    # An ingest may have passed the session over while it was not yet this workspace's.
    with app.as_warning():
        derive_record(app, workspace, session)
    return load_record(workspace, session) or record


def _tidy(text: str | None) -> str | None:
    # An argument that is not UTF-8 arrives with lone surrogates, which no record can hold.
    text = (text or "").encode(errors="replace").decode()
    return redact(with_lf(text).strip()) or None


def _existing(app: Hippo, workspace: Workspace, notes: Sequence[str]) -> Iterator[str]:
    for given in notes:
        try:
            yield require_note(app, workspace, given).path
        except HippoError as error:
            app.warn(f"skipped a note: {error}")
