"""Reads a chat, in which a message is written again each time that it grows."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from attrs import define, evolve, field

from hippo_agent_kit.decoding import Decoder, UnusableRecordError
from hippo_agent_kit.json_values import time_of
from hippo_agent_kit.reading import DocumentReader
from hippo_agents.gemini.entries import call_entries, prose_entry
from hippo_agents.gemini.harness import ID_PREFIX
from hippo_agents.gemini.project import folder_among, recorded_folder
from hippo_agents.gemini.records import Document, Header, Record
from hippo_agents.gemini.rewriting import Rewriting
from hippo_core.sources import HASHED_FOLDER, Entry, SessionInfo, Transcript

_RECENT_KEYS = 128
_MESSAGE_TYPES = frozenset({"user", "gemini", "info", "warning", "error"})
_FINISHED = frozenset({"success", "error", "cancelled"})


@define
class _Chat(Rewriting):
    """What one chunk hands to the next."""

    id: str | None = None
    project_hash: str | None = None
    cwd: str | None = None
    delegated: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    recent: list[str] = field(factory=list)
    """The latest texts, calls and token counts that were taken."""


class GeminiReader(DocumentReader):
    decoder = Decoder(Record)
    remembered = ("chat",)

    def __init__(self, transcript: Transcript) -> None:
        super().__init__(transcript)
        self.chat = _Chat()

    @cached_property
    def _taken(self) -> set[str]:
        return set(self.chat.recent)

    def records_in(self, document: bytes) -> list[Any]:
        chat = Decoder(Document).decode(document)
        self._header(chat)
        return chat.messages

    def entries_of(self, record: Record, number: int) -> Iterable[Entry]:
        if record.id and record.type in _MESSAGE_TYPES:
            return self._message(record)
        if record.update:
            self.title = record.update.summary or self.title
        elif record.session_id:
            self._header(record)
        elif record.patch or record.rewind_to:
            self.chat.end_copies()
        else:
            raise UnusableRecordError
        return []

    def folder(self, record: Record) -> str | None:
        return self.chat.cwd or (self.chat.project_hash and HASHED_FOLDER + self.chat.project_hash)

    def info(self) -> SessionInfo:
        chat, folder = self.chat, self.path.parent
        nested = chat.delegated and folder.parent.name == "chats" and folder.name != chat.id
        return SessionInfo(
            ID_PREFIX + (chat.id or self.path.stem),
            cwd=chat.cwd,
            title=self.title,
            parent=ID_PREFIX + folder.name if nested else None,
            input_tokens=chat.input_tokens,
            output_tokens=chat.output_tokens,
        )

    def _header(self, header: Header) -> None:
        chat = self.chat
        chat.id = chat.id or header.session_id
        chat.project_hash = chat.project_hash or header.project_hash
        chat.delegated |= header.kind == "subagent"
        chat.cwd = chat.cwd or recorded_folder(self.path, chat.project_hash)
        self.title = header.summary or self.title

    def _message(self, message: Record) -> Iterator[Entry]:
        chat, ts = self.chat, time_of(message.timestamp)
        key, is_copy = f"{message.id}:text", chat.is_copy(message)
        prose = key not in self._taken and prose_entry(message, key, ts, delegated=chat.delegated)
        if prose and self._take(key):
            yield evolve(prose, origin="system") if is_copy else prose
        if (tokens := message.tokens) and self._take(f"{message.id}:tokens"):
            chat.input_tokens += (tokens.input or 0) + (tokens.tool or 0)
            chat.output_tokens += (tokens.output or 0) + (tokens.thoughts or 0)
        for index, call in enumerate(message.tool_calls or ()):
            chat.cwd = chat.cwd or folder_among((call.args or {}).values(), chat.project_hash)
            key = f"{message.id}:{call.id or index}"
            if call.status in _FINISHED and self._take(key):
                yield from call_entries(call, key, ts, chat.cwd, self.path)

    def _take(self, key: str) -> bool:
        """Whether this is its first appearance."""
        if key in self._taken:
            return False
        self._taken.add(key)
        self.chat.recent.append(key)
        del self.chat.recent[:-_RECENT_KEYS]
        return True
