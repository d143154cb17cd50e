"""Reads a rollout a chunk at a time, and decides which line speaks for each turn."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from attrs import asdict

from hippo_agents.codex.calls import call_entries, output_entries
from hippo_agents.codex.items import item_entries, prompt_entries
from hippo_agents.codex.records import Document, Payload, Record, text_of, texts_of
from hippo_agents.codex.thread import Thread
from hippo_agents.json_records import (
    Decoder,
    UnusableRecordError,
    read_document,
    time_of,
    unread_entries,
)
from hippo_core.jsonl import read_lines
from hippo_core.sources import Chunk, Cursor, Entry

_CURSOR_VERSION = 1
_RECORDS = Decoder(Record)
_NAME = re.compile(r"rollout-[\d-]{10}(?:T[\d-]{8})?-")
_FOLDER = re.compile(r"<environment_context>.*?(?:<cwd>|working directory: )([^<\n]+)", re.DOTALL)
_CALLS = frozenset({"custom_tool_call", "function_call", "local_shell_call", "web_search_call"})
_OUTPUTS = frozenset({"custom_tool_call_output", "function_call_output", "local_shell_call_output"})
_BOOKKEEPING = frozenset(
    """
    inter_agent_communication inter_agent_communication_metadata state token_usage_record
    world_state

    additional_tools compaction compaction_summary context_compaction ghost_snapshot
    image_generation_call reasoning tool_search_call tool_search_output

    agent_reasoning agent_reasoning_raw_content context_compacted entered_review_mode error
    exec_command_end exited_review_mode image_generation_end mcp_tool_call_end patch_apply_end
    sub_agent_activity task_complete task_started thread_goal_updated thread_name_updated
    thread_rolled_back thread_settings_applied turn_aborted turn_complete turn_started
    undo_completed view_image_tool_call web_search_end
    """.split()  # noqa: SIM905
)


def read_chunk(path: Path, cursor: Cursor | None) -> Chunk:
    if cursor and cursor.get("version") != _CURSOR_VERSION:
        cursor = None
    thread = Thread(_NAME.sub("", path.stem))
    if path.suffix == ".json":
        return _read_document(path, thread, cursor)
    batch = read_lines(path, cursor["position"] if cursor else None)
    if cursor and not batch.restarted:
        thread = Thread(**cursor["thread"])
        thread.open_calls = dict(thread.open_calls)
    entries, skipped = _read(batch.lines, _RECORDS.decode, thread)
    reached = {"version": _CURSOR_VERSION, "position": batch.position, "thread": asdict(thread)}
    return Chunk(thread.info(), entries, reached, batch.more, {**batch.skipped, **skipped})


def _read_document(path: Path, thread: Thread, cursor: Cursor | None) -> Chunk:
    try:
        document = Decoder(Document).decode(read_document(path))
    except UnusableRecordError as error:
        return Chunk(thread.info(), [], cursor or {}, skipped={str(error): 1})
    thread.read_header(document.session, None)
    entries, skipped = _read(enumerate(document.items), _RECORDS.convert, thread)
    return Chunk(thread.info(), *unread_entries(entries, cursor), skipped=skipped)


def _read(
    lines: Iterable[tuple[int, Any]], decode: Callable[[Any], Record], thread: Thread
) -> tuple[list[Entry], dict[str, int]]:
    entries: list[Entry] = []
    skipped: Counter[str] = Counter()
    for number, line in lines:
        try:
            entries += _entries(decode(line), thread, f"{thread.id}:{number}")
        except UnusableRecordError as error:
            skipped[str(error)] += 1
    return entries, dict(skipped)


def _kind(record: Record) -> str | None:
    """The envelope's type, or the one that a line without an envelope would have."""
    if record.payload:
        return record.type
    if record.type:
        return "response_item"
    return "session_meta" if record.id else record.record_type


def _entries(record: Record, thread: Thread, key: str) -> list[Entry]:
    payload, kind = record.payload or record, _kind(record)
    if kind == "session_meta":
        thread.read_header(payload, record.timestamp)
        return []
    copied = thread.is_copy(record, payload)
    if payload.info:
        thread.count(payload.info, copied=copied)
    if copied or kind in _BOOKKEEPING:
        return []
    if kind == "turn_context":
        thread.cwd, thread.turn_cwd = thread.cwd or payload.cwd, payload.cwd
        return []
    if kind in ("event_msg", "response_item") and payload.type in _BOOKKEEPING:
        return []
    ts = time_of(record.timestamp or thread.started)
    if kind == "event_msg":
        return _event(payload, thread, key, ts)
    if kind == "response_item":
        summary = record.metadata and record.metadata.compaction_output
        return [] if summary else _response(payload, thread, key, ts)
    if kind == "compacted":
        text = text_of(payload.message)
        return [Entry(key, "user", "system", text, ts)] if text else []
    raise UnusableRecordError


def _event(event: Payload, thread: Thread, key: str, ts: datetime | None) -> list[Entry]:
    if event.type == "item_completed" and event.item:
        # Older rollouts have items too, but only a plan is nowhere else.
        wanted = thread.has_items or event.item.type == "Plan"
        return item_entries(event.item, thread, key, ts) if wanted else []
    if event.type == "user_message":
        thread.has_events = True
    elif event.type == "agent_message":
        if thread.has_events and not thread.has_items:
            return [Entry(key, "assistant", "agent", text_of(event.message), ts)]
    elif event.type != "token_count":
        raise UnusableRecordError
    return []


def _response(item: Payload, thread: Thread, key: str, ts: datetime | None) -> list[Entry]:
    thread.answered |= item.role == "assistant" or item.type in _CALLS
    if item.type in _CALLS:
        return call_entries(item, thread, key, ts)
    if item.type in _OUTPUTS:
        return output_entries(item, thread, key, ts)
    if item.type == "agent_message":
        return [Entry(key, "user", "agent", text_of(item.content), ts)]
    if item.type != "message":
        raise UnusableRecordError
    if thread.has_items:
        return []
    if item.role == "assistant" and not thread.has_events:
        return [Entry(key, "assistant", "agent", text_of(item.content), ts)]
    if item.role != "user":
        return []
    texts = texts_of(item.content)
    if not thread.cwd:
        thread.cwd = next((found[1] for text in texts if (found := _FOLDER.match(text))), None)
    kinds = item.labels and item.labels.content_item_kinds
    if kinds and len(kinds) == len(texts):
        texts = [t for t, k in zip(texts, kinds, strict=True) if k.startswith(("user.", "unknown"))]
    return prompt_entries(texts, thread, key, ts)
