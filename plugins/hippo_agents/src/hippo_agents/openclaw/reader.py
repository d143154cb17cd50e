"""Reads a session a chunk at a time, and keeps what its events say about it.

An event has the same key in every store, so a session that is in several is kept once.
"""

import re
from datetime import datetime

from attrs import define

from hippo_agent_kit.decoding import UnusableRecordError
from hippo_agent_kit.json_values import time_of
from hippo_agent_kit.reading import Reader
from hippo_agents.compressed import read_compressed
from hippo_agents.openclaw import stores
from hippo_agents.openclaw.entries import Calls, entries_of
from hippo_agents.openclaw.records import ARCHIVE_BOOKKEEPING, Event, EventDecoder, Usage
from hippo_core.errors import HippoError
from hippo_core.jsonl import Batch, Position
from hippo_core.sources import Entry, SessionInfo, Transcript

_NEWEST_FORMAT = 4
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SUMMARIES = frozenset({"compaction", "branch_summary"})
_BOOKKEEPING = frozenset(
    {"custom", "custom_message", "label", "leaf", "model_change", "reset"}
    | {"thinking_level_change", ARCHIVE_BOOKKEEPING}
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


class OpenClawReader(Reader):
    decoder = EventDecoder(Event)
    remembered = ("session", "calls")

    def __init__(self, transcript: Transcript) -> None:
        super().__init__(transcript)
        self.session, self.calls, self._details = _Session(), Calls(), stores.Details()

    def fetch(self, position: Position | None) -> Batch:
        if self.transcript.part:
            batch, self._details = stores.from_database(self.path, self.transcript.part, position)
        elif self.path.suffix == ".zst":
            batch = read_compressed(self.path, position)
        else:
            batch, self._details = super().fetch(position), stores.listed_details(self.path)
        self.session.forked_from = self.session.forked_from or self._details.forked_from
        return batch

    def entries_of(self, event: Event, number: int) -> list[Entry]:
        ts, key = time_of(event.timestamp), f"openclaw:{event.id or event.timestamp}"
        if event.type == "message" and (message := event.message):
            if message.usage:
                self.session.count(message.usage, ts)
            return entries_of(message, key, ts, self.session.cwd, self._details, self.calls)
        if event.type in _SUMMARIES:
            return [Entry(key, "user", "system", event.summary or "", ts)]
        if event.type == "session":
            self.session.open(event, ts)
        elif event.type == "session_info":
            self.title = event.name or self.title
        elif event.type not in _BOOKKEEPING:
            raise UnusableRecordError
        return []

    def info(self) -> SessionInfo:
        session, details = self.session, self._details
        id = self.transcript.part or session.id or self.path.name.partition(".jsonl")[0]
        return SessionInfo(
            f"openclaw-{id}",
            cwd=session.cwd,
            title=self.title or details.title,
            parent=details.parent and f"openclaw-{details.parent}",
            forked_from=session.forked_from and f"openclaw-{session.forked_from}",
            input_tokens=session.input_tokens,
            output_tokens=session.output_tokens,
        )
