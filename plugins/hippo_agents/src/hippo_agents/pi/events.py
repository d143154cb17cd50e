"""Reads a log of Pi's events, as Pi and OpenClaw both write it. Each has its own messages."""

import re
from abc import abstractmethod
from collections.abc import Callable
from datetime import datetime
from typing import Generic, TypeVar, cast

from attrs import define

from hippo_agent_kit.decoding import UnusableRecordError
from hippo_agent_kit.json_values import time_of
from hippo_agent_kit.reading import Reader
from hippo_agents.pi.records import Block, Event, Message, Usage
from hippo_core.errors import HippoError
from hippo_core.sources import Entry, Transcript
from hippo_core.storage import Origin

_Message = TypeVar("_Message", bound=Message)

UNUSED_ROLES = frozenset({"bashExecution", "branchSummary", "compactionSummary", "custom"})
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SUMMARIES = frozenset({"compaction", "branch_summary"})


@define
class Session:
    """What one chunk hands to the next."""

    id: str | None = None
    cwd: str | None = None
    forked_from: str | None = None
    started: float = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def open(self, header: Event, ts: datetime | None) -> None:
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


class EventReader(Reader, Generic[_Message]):
    newest_format: int
    bookkeeping = frozenset(
        {"custom", "custom_message", "label", "model_change", "thinking_level_change"}
    )

    def __init__(self, transcript: Transcript) -> None:
        super().__init__(transcript)
        self.session = Session()

    @abstractmethod
    def key_of(self, event: Event) -> str: ...

    @abstractmethod
    def entries_in(self, message: _Message, key: str, ts: datetime | None) -> list[Entry]: ...

    def entries_of(self, event: Event, number: int) -> list[Entry]:
        ts, key = time_of(event.timestamp), self.key_of(event)
        if event.type == "message" and (message := event.message):
            if message.usage:
                self.session.count(message.usage, ts)
            return self.entries_in(cast(_Message, message), key, ts)
        if event.type in _SUMMARIES:
            return [Entry(key, "user", "system", event.summary or "", ts)]
        if event.type == "session":
            if isinstance(event.version, int) and event.version > self.newest_format:
                raise HippoError(f"a session has the newer format {event.version}; update hippo")
            self.session.open(event, ts)
        elif event.type == "session_info":
            self.title = event.name or self.title
        elif event.type not in self.bookkeeping:
            raise UnusableRecordError
        return []


def answer_entries(
    message: Message,
    key: str,
    ts: datetime | None,
    origin: Origin,
    call_entry: Callable[[Block, str], Entry],
) -> list[Entry]:
    """The model's texts and calls, without its thinking."""
    return [
        call_entry(block, f"{key}:{index}")
        if block.type == "toolCall"
        else Entry(f"{key}:{index}", "assistant", origin, block.text or "", ts)
        for index, block in enumerate(message.blocks)
        if block.type == "toolCall" or (block.type == "text" and block.text)
    ]
