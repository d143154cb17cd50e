"""Answers an agent that asks where a session left off, or why a file is as it is."""

from collections.abc import Iterator
from pathlib import Path

from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_core.history import unique_id
from hippo_core.hookspecs import hippo_digests
from hippo_core.sessions import SessionRecord, all_records, all_shared
from hippo_core.storage import Session
from hippo_core.text import CHARACTERS_PER_TOKEN, beginning, count, one_line
from hippo_core.tools import ToolCall

_TOKENS = 1500
_LATEST, _SESSIONS_OF_A_FILE = 3, 5
_LANDED = {True: "landed", False: "not landed", None: None}


def file_history(call: ToolCall) -> str:
    from hippo_core.file_history import history_lines, history_of

    app, given = call.app, call.arguments
    if not given["file"].strip() or "\0" in given["file"]:
        raise HippoError("file: give a file's path")
    checkout = app.checkout(call.cwd)
    folders = [call.cwd, *([checkout.root] if checkout else ()), Path(call.project)]
    places = [(folder / given["file"]).resolve() for folder in folders]
    file = next((place for place in places if place.exists()), places[0])
    is_ours = any(map(file.is_relative_to, folders)) or app.project(file.parent) == call.project
    if not (file.is_relative_to(call.cwd) if app.confined else is_ours):
        raise HippoError("that file is outside this project")
    line, limit = int(given.get("line", 0)), int(given.get("limit", _SESSIONS_OF_A_FILE))
    history = history_of(app, file, line=line or None, limit=limit)
    lines = list(history_lines(history))
    if history.earlier:
        lines.append(f"\n({count(history.earlier, 'earlier session')}: raise `limit`.)")
    return _within_budget(call, "\n".join(lines))


def read_handoff(call: ToolCall) -> str:
    everywhere = call.arguments.get("all_projects")
    known = {session.id: session for session in call.app.index.sessions()}
    sessions = {id: s for id, s in known.items() if everywhere or s.project == call.project}
    records = {record.id: record for record in _records(call, known)}
    if prefix := call.arguments.get("session"):
        ids = [unique_id(prefix, {*sessions, *records}, "session", "recall")]
    else:
        ends = {id: s.ended for id, s in sessions.items() if s.ended and not s.parent}
        ends |= {id: record.ended for id, record in records.items() if record.ended}
        ids = sorted(ends, key=ends.__getitem__, reverse=True)
        # Most handoffs are just a last answer. One that was written as such outlasts a few.
        written = [id for id in ids if id in records and not records[id].derived][:1]
        chosen = list(dict.fromkeys([*written, *ids]))[:_LATEST]
        ids = sorted(chosen, key=ids.index)
    told = ("\n".join(_told(call, id, sessions.get(id), records.get(id))) for id in ids)
    parts = [_within_budget(call, text, len(ids)) for text in told]
    return "\n\n".join(parts) or "This project has no session yet."


def _records(call: ToolCall, known: dict[str, Session]) -> Iterator[SessionRecord]:
    """Those with a handoff: teammates', and this workspace's own."""
    if not (workspace := call.workspace):
        return
    own = [record for record in all_records(workspace, call.app.warn) if record.handoff]
    names = {record.shared_as for record in own}
    for name, shared in all_shared(workspace, call.app.warn):
        if name not in names:
            yield shared.as_record(name)
    for record in own:
        # Another project's session may have used these notes, and a key must not see it.
        if not call.app.confined or record.id in known or "handoff" in record.declared:
            yield record


def _told(
    call: ToolCall, id: str, session: Session | None, record: SessionRecord | None
) -> Iterator[str]:
    from hippo_core.work import work_of

    digests = call.app.plugins.call(hippo_digests, call.app, session) if session else []
    ended = (session and session.ended) or (record and record.ended)
    facts = [
        session.agent if session else record and record.tool,
        session.owner if session else record and record.owner,
        session and session.branch,
        clock.age(ended) if ended else None,
        session and _LANDED[work_of(call.app, [session])[0].landed],
    ]
    yield f"session {id} ({', '.join(fact for fact in facts if isinstance(fact, str))})"
    if task := (session and session.task) or (record and record.task):
        yield f"task: {task}"
    if record:
        yield f"handoff: {record.handoff}"
    for digest in digests:
        yield "digest, a model's reading of it:"
        yield from [f"- outcome: {one_line(digest.outcome, 2000)}"] if digest.outcome else ()
        yield from (f"- open: {one_line(text, 2000)}" for text in digest.open)
        for lesson in digest.lessons:
            caveat = " (It holds only if the work landed.)" if lesson.needs_landing else ""
            yield f"- {lesson.kind}: {one_line(lesson.text, 2000)}{caveat}"
    if session and not (record or digests):
        last = call.app.index.around(id, session.turns, 20)
        answers = [turn for turn in last if turn.role == "assistant" and turn.text.strip()]
        for turn in answers[-1:]:
            yield f"It left no handoff. Its last answer, turn {turn.ordinal}: {turn.text.strip()}"


def _within_budget(call: ToolCall, text: str, shares: int = 1) -> str:
    room = int(call.arguments.get("budget", _TOKENS)) * CHARACTERS_PER_TOKEN // shares
    return beginning(text, room, "raise `budget` for the rest")
