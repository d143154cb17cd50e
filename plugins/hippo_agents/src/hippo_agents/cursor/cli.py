"""Reads the CLI's store of one chat.

Its rows are named by their content and only ever added, so in their order they also hold what a
summary has replaced.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from attrs import evolve

from hippo_agent_kit.calls import describe_call, refusal_entry, reply_entry, result_entry
from hippo_agent_kit.databases import MAX_RECORD_BYTES, reading
from hippo_agent_kit.decoding import UnusableRecordError
from hippo_agent_kit.json_values import as_object, count_at, parse_json, text_at, time_of
from hippo_agent_kit.patches import Change, with_patch
from hippo_agents.cursor.harness import DELETING, ID_PREFIX, NO_FAILURE, TOOLS, called
from hippo_agents.cursor.prompts import (
    PLAN_TOOLS,
    QUESTION_TOOLS,
    answers_in_prose,
    in_words,
    prompt_entries,
    unwrapped,
)
from hippo_agents.cursor.records import MESSAGE, Block, Message
from hippo_agents.cursor.rows import Rows
from hippo_agents.saved import saved_text
from hippo_core.shell import is_shell
from hippo_core.sources import UNKNOWN_RECORD, Chunk, Cursor, Entry, SessionInfo

_DATA = f"SELECT substr(CAST(data AS BLOB), 1, {MAX_RECORD_BYTES + 1}) FROM blobs WHERE id = ?"
_USUAL_OPENING = re.compile(rb'\{\s*(?:"id":\s*"[^"]*",\s*)?"role":\s*"')
_WORKSPACE = re.compile(r"(?m)^Workspace Path: (.+)$")
_NEVER_RAN = re.compile(r"(?:Rejected|Edit rejected): |Error: [\w ]+ was interrupted by the user")
_EXIT = re.compile(r"Exit code: (-?\d{1,10})")


def read_cli_chat(path: Path, cursor: Cursor | None) -> Chunk:
    with reading(path) as db:
        chat = _CliChat(db, path)
        chunk = chat.read(cursor)
        is_unknown = chat.was_used and not any(map(chat.message_at, range(len(chat.ids))))
    return evolve(chunk, skipped={UNKNOWN_RECORD: len(chat.ids)}) if is_unknown else chunk


def _is_message(data: bytes) -> bool:
    """Other rows are the CLI's own bookkeeping, and copies of files, which may be JSON too."""
    if _USUAL_OPENING.match(data):
        return True
    fields = as_object(parse_json(data)) if data[:1] == b"{" and b'"role"' in data else {}
    return "content" in fields and fields.get("role") in ("user", "assistant", "tool")


def _described(db: Connection) -> dict[str, Any]:
    row = db.execute("SELECT CAST(value AS TEXT) FROM meta WHERE key = '0'").fetchone()
    value = (row and row[0]) or ""
    with suppress(ValueError):
        value = bytes.fromhex(value)
    return as_object(parse_json(value))


class _CliChat(Rows[Message]):
    def __init__(self, db: Connection, path: Path) -> None:
        inside, beside = _described(db), parse_json(saved_text(path.with_name("meta.json")))
        id, parent = path.parent.name, text_at(inside.get("subagentInfo"), "parentAgentId")
        title = text_at(beside, "title") or text_at(inside, "name")
        self._db, self._turn = db, id
        self.was_used = as_object(beside).get("hasConversation") is True
        self._created = time_of(count_at(inside, "createdAt") or None)
        self._questions: dict[str, Any] = {}
        info = SessionInfo(
            ID_PREFIX + id,
            cwd=text_at(beside, "cwd") or text_at(inside, "workspacePath") or self._told_folder(),
            title=None if title in ("", "New Agent") else title,
            parent=ID_PREFIX + parent if parent not in ("", id) else None,
        )
        ids = [str(id) for (id,) in db.execute("SELECT id FROM blobs ORDER BY rowid")]
        super().__init__(info, ids, bool(parent))

    def _told_folder(self) -> str | None:
        """Older versions record it only in the context that opens the chat."""
        for (data,) in self._db.execute("SELECT CAST(data AS BLOB) FROM blobs ORDER BY rowid"):
            with suppress(UnusableRecordError):
                if data and _is_message(data) and b"<user_info>" in data:
                    context = MESSAGE.decode(data).text()
                    if context.startswith("<user_info>") and (found := _WORKSPACE.search(context)):
                        return found[1].strip()
        return None

    def message_at(self, place: int) -> bytes:
        row = self._db.execute(_DATA, (self.ids[place],)).fetchone()
        data: bytes = (row and row[0]) or b""
        return data if _is_message(data) else b""

    def record(self, place: int) -> Message | None:
        data = self.bounded(self.message_at(place))
        return MESSAGE.decode(data) if data else None

    def is_prompt(self, record: Message) -> bool:
        if record.role != "user" or _noted(record).get("isSummary"):
            return False
        return unwrapped(record.text())[0] is not None

    def plan_in(self, record: Message) -> str:
        calls = (called(block.tool_name or "", block.args) for block in record.blocks())
        return next((text_at(given, "plan") for tool, given in calls if tool in PLAN_TOOLS), "")

    def entries_of(self, record: Message, place: int) -> Iterator[Entry]:
        ts = time_of(record.created_at)
        return (evolve(e, ts=ts or e.ts) for e in self._entries(record, self.ids[place][:32]))

    def _entries(self, record: Message, id: str) -> Iterator[Entry]:
        if self.is_prompt(record):
            prompt, ts = unwrapped(record.text())
            # The same words are the same row in any chat, unless a time or a request is in it.
            self._turn = id if ts or _noted(record).get("requestId") else f"{self.info.id}:{id}"
            key, ts = f"cursor:{self._turn}", ts or self._created
            yield from prompt_entries(key, prompt or "", ts, self.author, self.last_plan)
        elif record.role == "assistant":
            yield from self._reply(record, id)
        elif record.role == "tool":
            for block in record.blocks():
                yield from self._result(record, block)
        elif record.role not in ("user", "system"):
            raise UnusableRecordError

    def _reply(self, record: Message, id: str) -> Iterator[Entry]:
        calls = [block for block in record.blocks() if block.type == "tool-call"]
        # A reply whose calls are pending may be stored again once they have run.
        key = f"cursor:{self._turn}:{(calls and calls[0].tool_call_id) or id}"
        if text := record.text().removesuffix("[REDACTED]").strip():
            yield Entry(key, "assistant", "agent", text)
        for number, call in enumerate(calls):
            tool, arguments = called(call.tool_name or "", call.args)
            if tool in QUESTION_TOOLS:
                self._questions[call.tool_call_id or ""] = arguments
            call_id, cwd = call.tool_call_id, self.info.cwd
            entry = TOOLS.entry(f"{key}:{number}", tool, call_id, arguments, None, cwd)
            deleted = entry.edits if tool in DELETING else ()
            yield with_patch(entry, [Change(path, deleted=True) for path in deleted])

    def _result(self, record: Message, block: Block) -> Iterator[Entry]:
        call, result = block.tool_call_id or "", block.result
        key = f"cursor:{self._turn}:{call}:result"
        text = result if isinstance(result, str) else describe_call("", {"result": result})
        if _NEVER_RAN.match(text):
            yield refusal_entry(key, text, None)
            return
        outcome = as_object(_noted(record).get("highLevelToolCallResult"))
        exited = is_shell(block.tool_name) and _EXIT.match(text)
        failed = block.is_error or outcome.get("isError")
        if exited and (code := int(exited[1])):
            failed = code not in NO_FAILURE
        yield result_entry(key, call, text, None, bool(failed))
        asked = self._questions.get(call)
        if asked and (words := in_words(answers_in_prose(text), asked)):
            yield reply_entry(key, QUESTION_TOOLS[0], words, None)


def _noted(message: Message) -> dict[str, Any]:
    return as_object(as_object(message.provider_options).get("cursor"))
