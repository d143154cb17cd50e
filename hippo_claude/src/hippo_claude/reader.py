"""Reads a transcript a chunk at a time, and keeps what its records say about the session."""

import os
import re
import zlib
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from attrs import define, evolve, field

from hippo_agent_kit.decoding import UnusableRecordError
from hippo_agent_kit.json_values import time_of
from hippo_agent_kit.reading import Reader
from hippo_claude.delegated import Delegated
from hippo_claude.entries import Calls, entries_of
from hippo_claude.queued import Queue, QueueState
from hippo_claude.records import DECODER, Message, Record
from hippo_core.sources import Chunk, Cursor, Entry, SessionInfo, Transcript

_RECENT_MESSAGES = 16
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_BOOKKEEPING = frozenset(
    {
        "agent-name",
        "ai-title",
        "api-request",
        "api-request-blob",
        "api-request-route",
        "api-request-shape",
        "atis-latch",
        "attachment",
        "bridge-session",
        "call-started",
        "cost-state",
        "custom-title",
        "file-history-snapshot",
        "last-prompt",
        "mode",
        "permission-mode",
        "pr-link",
        "progress",
        "queue-operation",
        "relocated",
        # Not a title: it usually describes another session of the project.
        "summary",
        "system",
        "tools-used",
        "worktree-state",
    }
)


@define
class _Session:
    """What one chunk hands to the next."""

    id: str | None = None
    parent: str | None = None
    forked_from: str | None = None
    cwd: str | None = None
    branch: str | None = None
    renamed: bool = False
    """A person gave it a title, which no generated one replaces."""
    input_tokens: int = 0
    output_tokens: int = 0
    recent: list[tuple[str, int, int]] = field(factory=list)
    """The last few messages' ids, with the tokens counted for each."""
    linked: list[int] = field(factory=list)
    """The checksums of its pull requests' URLs, whose records are written again and again."""

    def identify(self, record: Record, path: Path) -> None:
        if self.id is None:
            self.id, self.parent = _identify(record, path)

    def observe(self, record: Record, path: Path) -> None:
        self.identify(record, path)
        self.cwd = self.cwd or record.cwd
        self.branch = record.branch or self.branch
        # A fork's copy names its first session in one of these, depending on the version.
        author = record.forked_from and record.forked_from.session_id
        author = author or record.request_session_id or record.session_id
        if author not in (None, self.id, self.parent):
            self.forked_from = author
        elif record.message:
            self._count(record.message)

    def _count(self, message: Message) -> None:
        """Every line of a message repeats its usage, and the last has the final figures."""
        if not (usage := message.usage):
            return
        cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
        read, written = (usage.input_tokens or 0) + cached, usage.output_tokens or 0
        self.input_tokens += read
        self.output_tokens += written
        if message.id:
            for earlier in self.recent:
                if earlier[0] == message.id:
                    self.input_tokens -= earlier[1]
                    self.output_tokens -= earlier[2]
                    self.recent.remove(earlier)
                    break
            self.recent.insert(0, (message.id, read, written))
            del self.recent[_RECENT_MESSAGES:]


class ClaudeReader(Reader):
    decoder = DECODER
    remembered = ("session", "calls", "mid_turn")

    def __init__(self, transcript: Transcript) -> None:
        super().__init__(transcript)
        self.session, self.calls, self.mid_turn = _Session(), Calls(), QueueState()
        self._delegated = Delegated(self.path)

    @cached_property
    def _queue(self) -> Queue:
        return Queue(self.mid_turn, self.start, self.read_again)

    def read(self, cursor: Cursor | None) -> Chunk:
        chunk = super().read(cursor)
        return evolve(chunk, entries=self._queue.settled(chunk.entries))

    def entries_of(self, record: Record, number: int) -> Iterable[Entry]:
        session = self.session
        if _is_conversation(record):
            session.observe(record, self.path)
            key = self._key(record, number)
            return (
                *self._queue.follow(record, key),
                *entries_of(record, key, self.calls, self.path),
            )
        if record.type in _BOOKKEEPING:
            session.renamed |= bool(record.custom_title)
            self.title = (record.custom_title if session.renamed else record.ai_title) or self.title
            session.cwd = session.cwd or record.cwd
            if entries := [*self._beside_the_conversation(record, number)]:
                session.identify(record, self.path)
            return entries
        if record.type in ("user", "assistant") or (record.uuid and record.message):
            raise UnusableRecordError("turn in an unknown format")
        if not record.synthetic:
            raise UnusableRecordError
        return ()

    def _key(self, record: Record, number: int) -> str:
        # With the time in the key, a line of another file cannot take this one's place.
        return record.uuid or f"{self.session.id}:{number}:{record.timestamp}"

    def _beside_the_conversation(self, record: Record, number: int) -> Iterable[Entry]:
        if record.type == "progress":
            if work := self._delegated.work_in(record, self.calls):
                return entries_of(work, self._key(record, number), self.calls, self.path)
        elif record.type == "system":
            return self._queue.notice(record)
        elif record.type == "queue-operation" and not self.path.name.startswith("agent-"):
            return self._queue.operate(record, number)
        elif record.type == "pr-link" and record.pr_url:
            return self._pull_request(record, record.pr_url)
        return ()

    def _pull_request(self, record: Record, url: str) -> list[Entry]:
        checksum = zlib.crc32(url.encode(errors="replace"))
        if checksum in self.session.linked:
            return []
        self.session.linked.append(checksum)
        key, ts = f"{record.session_id}:pull:{checksum}", time_of(record.timestamp)
        text = f"Pull request {url}"
        return [Entry(key, "tool_result", "tool", text, ts, "pr-link", pull_requests=(url,))]

    def info(self) -> SessionInfo:
        session = self.session
        return SessionInfo(
            session.id or _identify(Record(), self.path)[0],
            cwd=session.cwd,
            branch=session.branch,
            title=self.title,
            parent=session.parent,
            forked_from=session.forked_from,
            input_tokens=session.input_tokens,
            output_tokens=session.output_tokens,
        )


def _is_conversation(record: Record) -> bool:
    if record.type == "attachment":
        return record.attachment is not None and record.attachment.type == "queued_command"
    return record.type in ("user", "assistant") and record.message is not None


def _identify(first: Record, path: Path) -> tuple[str, str | None]:
    """The session's id and its parent's, from the file's name and its first turn."""
    name, stated = path.stem, first.session_id
    in_subagents = path.parent.name == "subagents"
    if name.startswith("agent-") and (first.is_sidechain or in_subagents):
        # A sub-agent's records carry its parent's id.
        folder = path.parent.parent.name if in_subagents else None
        return name, next((id for id in (stated, folder) if id and id != name), None)
    if _UUID.fullmatch(name) and (not stated or _UUID.fullmatch(stated)):
        # The name outranks the records, which may have been copied from an earlier session.
        return name, None
    return stated or f"{name}-{zlib.crc32(os.fsencode(path)):08x}", None
