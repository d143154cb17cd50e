"""Reads one session a chunk at a time.

OpenCode updates rows in place, so the cursor passes only messages that can no longer change.
The finished parts of a later message are handed over each time; hippo stores them once.
"""

from collections import Counter
from pathlib import Path
from sqlite3 import Connection

from attrs import asdict, define, field

from hippo_agent_kit.databases import CHUNK_BYTES, MAX_RECORD_BYTES, columns, reading, within_limit
from hippo_agent_kit.decoding import UnusableRecordError
from hippo_agent_kit.json_values import time_of
from hippo_agent_kit.reading import CURSOR_VERSION, in_folder, resumable
from hippo_agents.opencode.commands import Commands
from hippo_agents.opencode.entries import entries_of, is_unfinished
from hippo_agents.opencode.records import MESSAGE, PART, Message
from hippo_core.errors import HippoError
from hippo_core.sources import Chunk, Cursor, Entry, SessionInfo
from hippo_core.storage import Origin

_UNTITLED = ("New session - ", "Child session - ")
_DATA = f"substr(CAST(data AS BLOB), 1, {MAX_RECORD_BYTES + 1})"
_SESSION = "SELECT parent_id, directory, title, time_created FROM session WHERE id = ?"
_MESSAGES = f"""
SELECT id, time_created, {_DATA} FROM message
WHERE session_id = ? AND (time_created, id) > (?, ?) ORDER BY time_created, id
"""
_LATER = """
SELECT CASE WHEN json_valid(data) THEN json_extract(data, '$.role') END FROM message
WHERE session_id = ? AND (time_created, id) > (?, ?)
"""
_PARTS = f"SELECT {_DATA} FROM part WHERE message_id = ? ORDER BY id"
# A fork's copies get new ids but keep their times, which are older than the fork itself.
_ORIGINAL = """
WITH copy(created) AS (
    SELECT max(time_created) FROM message WHERE session_id = :id AND time_created < :created
)
SELECT s.id FROM copy, session s WHERE s.time_created <= copy.created AND EXISTS (
    SELECT 1 FROM message WHERE session_id = s.id AND time_created = copy.created
)
"""
_NEWER_MESSAGES = """
SELECT 1 FROM session_message WHERE session_id = :id AND type = 'assistant'
AND NOT EXISTS (SELECT 1 FROM message WHERE session_id = :id)
"""


@define
class _Progress:
    """What one chunk hands to the next."""

    version: int = CURSOR_VERSION
    created: int = -1
    message: str = ""
    input_tokens: int = 0
    output_tokens: int = 0


@define
class _Reader:
    db: Connection
    id: str
    cwd: str | None
    started: int
    user: Origin
    commands: Commands
    progress: _Progress
    entries: list[Entry] = field(factory=list)
    skipped: Counter[str] = field(factory=Counter)
    size: int = 0

    def read(self) -> bool:
        """Returns whether there is more."""
        progress = self.progress
        after = (self.id, progress.created, progress.message)
        for id, created, data in self.db.execute(_MESSAGES, after):
            if self.size >= CHUNK_BYTES:
                return True
            try:
                if not self._message(id, created, MESSAGE.decode(self._bounded(data))):
                    break
            except UnusableRecordError as error:
                self.skipped[str(error)] += 1
            progress.created, progress.message = created, id
        return False

    def _message(self, id: str, created: int, message: Message) -> bool:
        """Returns whether the message is settled."""
        if message.role not in ("user", "assistant"):
            raise UnusableRecordError
        settled = message.time.completed is not None or self._is_left(id, created, message)
        ts, cwd = time_of(created), message.path.cwd or self.cwd
        for index, (data,) in enumerate(self.db.execute(_PARTS, (id,))):
            try:
                part = PART.decode(self._bounded(data))
                waits = not settled and message.role == "assistant" and is_unfinished(part)
                if not waits or part.type == "tool":
                    key = f"opencode:{message.role}:{created}:{index}"
                    found = entries_of(message, part, key, ts, cwd, self.user, self.commands)
                    self.entries += in_folder(found, cwd)
                if waits:
                    break
            except UnusableRecordError as error:
                if settled:
                    self.skipped[str(error)] += 1
        if settled and created >= self.started:
            read, written = message.tokens.counts()
            self.progress.input_tokens += read
            self.progress.output_tokens += written
        return settled

    def _is_left(self, id: str, created: int, message: Message) -> bool:
        """Whether OpenCode has moved on. A prompt may be queued behind a reply that still runs."""
        later = self.db.execute(_LATER, (self.id, created, id))
        return any(message.role == "user" or role == "assistant" for (role,) in later)

    def _bounded(self, data: bytes | None) -> bytes:
        data = data or b""
        self.size += len(data)
        return within_limit(data)


def read_chunk(path: Path, id: str, cursor: Cursor | None) -> Chunk:
    progress = _Progress(**resumable(cursor))
    with reading(path) as db:
        if not (row := db.execute(_SESSION, (id,)).fetchone()):
            return Chunk(SessionInfo(f"opencode-{id}"), [], asdict(progress))
        parent, cwd, title, started = row
        parent = parent if parent != id else None
        named = {"id": id, "created": started}
        if columns(db, "session_message") and db.execute(_NEWER_MESSAGES, named).fetchone():
            raise HippoError("a session is stored in a newer schema; update hippo")
        original = db.execute(_ORIGINAL, named).fetchone()
        user: Origin = "agent" if parent else "human"
        reader = _Reader(db, id, cwd, started, user, Commands(cwd), progress)
        more = reader.read()
    info = SessionInfo(
        f"opencode-{id}",
        cwd=cwd or None,
        title=None if not title or title.startswith(_UNTITLED) else title,
        parent=f"opencode-{parent}" if parent else None,
        forked_from=f"opencode-{original[0]}" if original else None,
        input_tokens=progress.input_tokens,
        output_tokens=progress.output_tokens,
    )
    return Chunk(info, reader.entries, asdict(progress), more, dict(reader.skipped))
