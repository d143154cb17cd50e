"""Reads one chat from the editor's database. That also holds logins, so every read is by key."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from attrs import evolve

from hippo_agent_kit.databases import MAX_RECORD_BYTES, reading
from hippo_agent_kit.decoding import UnusableRecordError
from hippo_agent_kit.json_values import count_at, parse_json, text_at, time_of
from hippo_agent_kit.workspaces import Place
from hippo_agents.cursor.editor_calls import arguments_of, call_entries
from hippo_agents.cursor.editor_projects import listing_of, place_in
from hippo_agents.cursor.harness import ID_PREFIX
from hippo_agents.cursor.prompts import PLAN_TOOLS, prompt_entries
from hippo_agents.cursor.records import BUBBLE, COMPOSER, Bubble, Composer
from hippo_agents.cursor.rows import Rows
from hippo_core.errors import HippoError
from hippo_core.sources import Chunk, Cursor, Entry, SessionInfo

_PROMPT, _REPLY = 1, 2
_VALUE = f"""
SELECT substr(CAST(value AS BLOB), 1, {MAX_RECORD_BYTES + 1}) FROM cursorDiskKV WHERE key = ?
"""


def read_editor_chat(path: Path, id: str, cursor: Cursor | None) -> Chunk:
    with reading(path) as db:
        try:
            chat = _composer(db, id)
        except UnusableRecordError as error:
            return Chunk(SessionInfo(ID_PREFIX + id), [], cursor or {}, skipped={str(error): 1})
        info, (cwd, mounts) = _info(db, path, id, chat)
        chunk = _EditorChat(db, id, chat, info).read(cursor)
    session = evolve(chunk.session, cwd=cwd and mounts.outside(cwd))
    return evolve(chunk, session=session, entries=[*map(mounts.entry, chunk.entries)])


def _value(db: Connection, key: str) -> bytes:
    row = db.execute(_VALUE, (key,)).fetchone()
    return (row and row[0]) or b""


def _composer(db: Connection, id: str) -> Composer:
    return COMPOSER.decode(_value(db, f"composerData:{id}") or b"{}")


def _info(db: Connection, path: Path, id: str, chat: Composer) -> tuple[SessionInfo, Place]:
    """What a chat says of itself, or else the list of chats."""
    listed = listing_of(db, path, id)
    own = {"name": chat.name, "createdOnBranch": chat.created_on_branch}
    parent = text_at(chat.subagent_info or listed.get("subagentInfo"), "parentComposerId")
    if chat.workspace_identifier:
        listed = {**listed, "workspaceIdentifier": chat.workspace_identifier}
    place = place_in(listed, path)
    if parent and not place.cwd:
        place = place_in(listing_of(db, path, parent), path)
    # Without its folder, a chat in an excluded one would be indexed.
    if not place.cwd and (problem := text_at(listed, "problem")) and _headers(db, id, chat):
        raise HippoError(problem)
    info = SessionInfo(
        ID_PREFIX + id,
        cwd=place.cwd,
        branch=text_at(own, "createdOnBranch") or text_at(listed, "createdOnBranch") or None,
        title=text_at(own, "name") or text_at(listed, "name") or None,
        parent=ID_PREFIX + parent if parent not in ("", id) else None,
    )
    return info, place


def _headers(db: Connection, id: str, chat: Composer) -> list[Any]:
    """The messages that the chat shows. The table also keeps some that it has replaced."""
    headers: list[Any] = []
    for number in range(count_at(chat.header_log, "chunkCount")):
        page = parse_json(_value(db, f"composerConvHeaders:{id}:{number:06}"))
        if not isinstance(page, list):
            break
        headers += page
    paged = headers[: count_at(chat.header_log, "count")]
    return paged or chat.full_conversation_headers_only or chat.conversation or []


class _EditorChat(Rows[Bubble]):
    def __init__(self, db: Connection, id: str, chat: Composer, info: SessionInfo) -> None:
        self._db, self._id, self._chat = db, id, chat
        self._headers, self._created = _headers(db, id, chat), time_of(chat.created_at)
        self._at_once: Counter[datetime] = Counter()
        ids = [text_at(header, "bubbleId") for header in self._headers]
        # Older versions name a sub-agent's chat after its call, and record no parent.
        super().__init__(info, ids, bool(info.parent) or id.startswith("task-"))

    def record(self, place: int) -> Bubble | None:
        if self._headers is self._chat.conversation:
            return BUBBLE.convert(self._headers[place])
        data = self.bounded(_value(self._db, f"bubbleId:{self._id}:{self.ids[place]}"))
        return BUBBLE.decode(data) if data else None

    def is_prompt(self, record: Bubble) -> bool:
        return record.type == _PROMPT

    def plan_in(self, record: Bubble) -> str:
        call = record.tool_former_data
        return text_at(arguments_of(call), "plan") if call and call.name in PLAN_TOOLS else ""

    def entries_of(self, record: Bubble, place: int) -> Iterator[Entry]:
        if record.type not in (_PROMPT, _REPLY):
            raise UnusableRecordError
        ts, text = time_of(record.created_at), record.text or ""
        key = self._key(record, place, ts)
        # A fork's copies are older than the fork.
        if not (ts and self._created and ts < self._created):
            self.progress.input_tokens += count_at(record.token_count, "inputTokens")
            self.progress.output_tokens += count_at(record.token_count, "outputTokens")
        ts = ts or (None if place else self._created)
        if record.type == _PROMPT:
            author = "system" if record.is_simulated_msg else self.author
            yield from prompt_entries(key, text, ts, author, self.last_plan)
            return
        is_growing = self._chat.status == "generating" and place == len(self.ids) - 1
        if text.strip() and not (record.is_thought or is_growing):
            yield Entry(key, "assistant", "agent", text, ts)
        if call := record.tool_former_data:
            yield from call_entries(f"{key}:call", call, ts, self.info.cwd, self._snapshot)

    def _snapshot(self, id: str) -> str | None:
        is_file = id.startswith("composer.content.") and id.isascii()
        row = self._db.execute(_VALUE, (id,)).fetchone() if is_file else None
        data: bytes = (row and row[0]) or b""
        return data.decode(errors="replace") if row and len(data) <= MAX_RECORD_BYTES else None

    def _key(self, record: Bubble, place: int, ts: datetime | None) -> str:
        """By time where there is one, so that a copy need not have kept its id."""
        if record.type == _PROMPT:
            self._at_once.clear()
        if ts is None:
            return f"cursor:{self.ids[place] or f'{self._id}:{place}'}"
        self._at_once[ts] += 1
        return f"cursor:{ts.timestamp()}:{self._at_once[ts]}"
