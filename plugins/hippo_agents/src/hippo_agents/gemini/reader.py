"""Reads a chat, in which a message is written again each time that it grows."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from attrs import asdict, define, field

from hippo_agents.gemini.entries import call_entries, prose_entry
from hippo_agents.gemini.harness import ID_PREFIX
from hippo_agents.gemini.project import folder_among, recorded_folder
from hippo_agents.gemini.records import Document, Header, Record
from hippo_agents.json_records import (
    Decoder,
    UnusableRecordError,
    read_document,
    time_of,
    unread_entries,
)
from hippo_core.jsonl import read_lines
from hippo_core.sources import Chunk, Cursor, Entry, SessionInfo

_CURSOR_VERSION = 1
_RECORDS = Decoder(Record)
_RECENT_KEYS = 128
_MESSAGE_TYPES = frozenset({"user", "gemini", "info", "warning", "error"})
_FINISHED = frozenset({"success", "error", "cancelled"})


@define
class _Chat:
    """What one chunk hands to the next."""

    id: str | None = None
    project_hash: str | None = None
    cwd: str | None = None
    delegated: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    recent: list[str] = field(factory=list)
    """The latest texts, calls and token counts that were taken."""


class _Reading:
    def __init__(self, path: Path, chat: _Chat) -> None:
        self.path, self.chat = path, chat
        self.title: str | None = None
        self.entries: list[Entry] = []
        self.skipped: Counter[str] = Counter()
        self._taken = dict.fromkeys(chat.recent)

    def read(self, lines: Iterable[Any], decode: Callable[[Any], Record]) -> None:
        for line in lines:
            try:
                self._record(decode(line))
            except UnusableRecordError as error:
                self.skipped[str(error)] += 1
        self.chat.recent = list(self._taken)[-_RECENT_KEYS:]

    def header(self, header: Header) -> None:
        chat = self.chat
        chat.id = chat.id or header.session_id
        chat.project_hash = chat.project_hash or header.project_hash
        chat.delegated |= header.kind == "subagent"
        chat.cwd = chat.cwd or recorded_folder(self.path, chat.project_hash)
        self.title = header.summary or self.title

    def info(self) -> SessionInfo:
        chat, folder = self.chat, self.path.parent
        nested = chat.delegated and folder.parent.name == "chats"
        return SessionInfo(
            ID_PREFIX + (chat.id or self.path.stem),
            cwd=chat.cwd,
            title=self.title,
            parent=ID_PREFIX + folder.name if nested else None,
            input_tokens=chat.input_tokens,
            output_tokens=chat.output_tokens,
        )

    def _record(self, record: Record) -> None:
        if record.id and record.type in _MESSAGE_TYPES:
            self._message(record)
        elif record.update:
            self.title = record.update.summary or self.title
        elif record.session_id:
            self.header(record)
        elif not (record.patch or record.rewind_to):
            raise UnusableRecordError

    def _message(self, message: Record) -> None:
        chat, ts = self.chat, time_of(message.timestamp)
        key = f"{message.id}:text"
        prose = key not in self._taken and prose_entry(message, key, ts, delegated=chat.delegated)
        if prose and self._take(key):
            self.entries.append(prose)
        if (tokens := message.tokens) and self._take(f"{message.id}:tokens"):
            chat.input_tokens += (tokens.input or 0) + (tokens.tool or 0)
            chat.output_tokens += (tokens.output or 0) + (tokens.thoughts or 0)
        for index, call in enumerate(message.tool_calls or ()):
            chat.cwd = chat.cwd or folder_among((call.args or {}).values(), chat.project_hash)
            key = f"{message.id}:{call.id or index}"
            if call.status in _FINISHED and self._take(key):
                self.entries += call_entries(call, key, ts, chat.cwd)

    def _take(self, key: str) -> bool:
        """Whether this is its first appearance."""
        new = key not in self._taken
        self._taken[key] = None
        return new


def read_chunk(path: Path, cursor: Cursor | None) -> Chunk:
    if cursor and cursor.get("version") != _CURSOR_VERSION:
        cursor = None
    if path.suffix == ".json":
        return _read_document(path, cursor)
    batch = read_lines(path, cursor["position"] if cursor else None)
    reading = _Reading(path, _Chat(**cursor["chat"]) if cursor and not batch.restarted else _Chat())
    reading.read((line for _, line in batch.lines), _RECORDS.decode)
    reached = {"version": _CURSOR_VERSION, "position": batch.position, "chat": asdict(reading.chat)}
    skipped = {**batch.skipped, **reading.skipped}
    return Chunk(reading.info(), reading.entries, reached, batch.more, skipped)


def _read_document(path: Path, cursor: Cursor | None) -> Chunk:
    reading = _Reading(path, _Chat())
    try:
        document = Decoder(Document).decode(read_document(path))
    except UnusableRecordError as error:
        return Chunk(reading.info(), [], cursor or {}, skipped={str(error): 1})
    reading.header(document)
    reading.read(document.messages, _RECORDS.convert)
    unread, reached = unread_entries(reading.entries, cursor)
    return Chunk(reading.info(), unread, reached, skipped=dict(reading.skipped))
