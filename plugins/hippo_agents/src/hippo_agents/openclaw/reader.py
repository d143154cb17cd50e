"""Reads a session a chunk at a time, and keeps what its events say about it.

An event has the same key in every store, so a session that is in several is kept once.
"""

import re
from datetime import datetime

from attrs import asdict, define

from hippo_agents.json_records import UnusableRecordError, from_milliseconds, time_of
from hippo_agents.openclaw import stores
from hippo_agents.openclaw.entries import Calls, entries_of
from hippo_agents.openclaw.records import EVENT, Event, Usage
from hippo_core.errors import HippoError
from hippo_core.jsonl import Position
from hippo_core.sources import Chunk, Cursor, Entry, SessionInfo, Transcript
from hippo_core.storage import Origin

_CURSOR_VERSION = 1
_NEWEST_FORMAT = 4
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SUMMARIES = frozenset({"compaction", "branch_summary"})
_BOOKKEEPING = frozenset(
    {"custom", "custom_message", "label", "leaf", "model_change", "reset"}
    | {"session_info", "thinking_level_change"}
)


@define
class _Session:
    """What one chunk hands to the next."""

    id: str | None = None
    cwd: str | None = None
    forked_from: str | None = None
    started: float = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def open(self, header: Event, ts: datetime | None) -> None:
        if isinstance(header.version, int) and header.version > _NEWEST_FORMAT:
            raise HippoError(f"a session has the newer format {header.version}; update hippo")
        if self.id is None:
            self.id, self.cwd, self.started = header.id, header.cwd, ts.timestamp() if ts else 0
            if original := header.parent_session:
                # It is an id, or the path of a file that is named after one.
                name = re.split(r"[/\\]", original)[-1].partition(".jsonl")[0]
                self.forked_from = (_UUID.findall(name) or _UUID.findall(original) or [name])[0]

    def count(self, usage: Usage, ts: datetime | None) -> None:
        if self.forked_from and ts and ts.timestamp() < self.started:
            return
        cached = (usage.cache_read or 0) + (usage.cache_write or 0)
        self.input_tokens += int((usage.input or 0) + cached)
        self.output_tokens += int(usage.output or 0)


def read_chunk(transcript: Transcript, cursor: Cursor | None) -> Chunk:
    if cursor and cursor.get("version") != _CURSOR_VERSION:
        cursor = None
    fetched = _fetch(transcript, cursor["position"] if cursor else None)
    session, calls = _Session(), Calls()
    if cursor and not fetched.restarted:
        session, calls = _Session(**cursor["session"]), Calls(**cursor["calls"])
    session.forked_from = session.forked_from or fetched.forked_from
    user: Origin = "system" if fetched.unattended else "human"
    if fetched.parent or ":subagent:" in fetched.key:
        user = "agent"
    entries: list[Entry] = []
    title = fetched.title
    for data in fetched.events:
        try:
            if not (event := _event(data)):
                continue
            if event.type == "session_info":
                title = event.name or title
            entries += _entries(event, session, user, calls)
        except UnusableRecordError as error:
            fetched.skipped[str(error)] += 1
    id = transcript.part or session.id or transcript.path.name.partition(".jsonl")[0]
    info = SessionInfo(
        f"openclaw-{id}",
        cwd=session.cwd,
        title=title,
        parent=fetched.parent and f"openclaw-{fetched.parent}",
        forked_from=session.forked_from and f"openclaw-{session.forked_from}",
        input_tokens=session.input_tokens,
        output_tokens=session.output_tokens,
    )
    reached = {
        "version": _CURSOR_VERSION,
        "position": fetched.position,
        "session": asdict(session),
        "calls": asdict(calls),
    }
    return Chunk(info, entries, reached, fetched.more, dict(fetched.skipped))


def _entries(event: Event, session: _Session, user: Origin, calls: Calls) -> list[Entry]:
    ts, key = _time(event.timestamp), f"openclaw:{event.id or event.timestamp}"
    if event.type == "message" and (message := event.message):
        if message.usage:
            session.count(message.usage, ts)
        return entries_of(message, key, ts, session.cwd, user, calls)
    if event.type in _SUMMARIES:
        return [Entry(key, "user", "system", event.summary or "", ts)]
    if event.type == "session":
        session.open(event, ts)
    elif event.type not in _BOOKKEEPING:
        raise UnusableRecordError("unknown record")
    return []


def _fetch(transcript: Transcript, position: Position | None) -> stores.Fetched:
    if transcript.part:
        return stores.from_database(transcript.path, transcript.part, position)
    if transcript.path.suffix == ".zst":
        return stores.from_archive(transcript.path, position)
    return stores.from_log(transcript.path, position)


def _event(data: bytes) -> Event | None:
    if not data.startswith(b'{"kind":'):
        return EVENT.decode(data)
    inner = stores.unwrapped(data)
    return EVENT.decode(inner) if inner else None


def _time(timestamp: str | float | None) -> datetime | None:
    return (
        from_milliseconds(timestamp) if isinstance(timestamp, int | float) else time_of(timestamp)
    )
