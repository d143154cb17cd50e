"""Reads a rollout a chunk at a time, and decides which line speaks for each turn."""

import re
from datetime import datetime
from typing import Any

from hippo_agent_kit.decoding import Decoder, UnusableRecordError
from hippo_agent_kit.json_values import time_of
from hippo_agent_kit.reading import DocumentReader
from hippo_agents.codex.calls import call_entries, output_entries
from hippo_agents.codex.harness import ID_PREFIX
from hippo_agents.codex.items import item_entries, prompt_entries
from hippo_agents.codex.records import Document, Payload, Record, text_of, texts_of
from hippo_agents.codex.thread import Thread
from hippo_core.sources import Entry, SessionInfo, Transcript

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


class CodexReader(DocumentReader):
    decoder = Decoder(Record)
    remembered = ("thread",)

    def __init__(self, transcript: Transcript) -> None:
        super().__init__(transcript)
        self.thread = Thread(_NAME.sub("", self.path.stem))

    def records_in(self, document: bytes) -> list[Any]:
        rollout = Decoder(Document).decode(document)
        self.thread.read_header(rollout.session, None)
        return rollout.items

    def entries_of(self, record: Record, number: int) -> list[Entry]:
        thread, key = self.thread, f"{self.thread.id}:{number}"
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
            thread.cwd, thread.turn_cwd = thread.cwd or payload.cwd, payload.cwd or thread.turn_cwd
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

    def folder(self, record: Record) -> str | None:
        return self.thread.turn_cwd or self.thread.cwd

    def info(self) -> SessionInfo:
        thread = self.thread
        original = None if thread.parent else thread.forked_from
        return SessionInfo(
            ID_PREFIX + thread.id,
            cwd=thread.cwd,
            branch=thread.branch,
            parent=thread.parent and ID_PREFIX + thread.parent,
            forked_from=ID_PREFIX + original if original else None,
            input_tokens=thread.input_tokens,
            output_tokens=thread.output_tokens,
        )


def _kind(record: Record) -> str | None:
    """The envelope's type, or the one that a line without an envelope would have."""
    if record.payload:
        return record.type
    if record.type:
        return "response_item"
    return "session_meta" if record.id else record.record_type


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
    if told := next((found[1] for text in texts if (found := _FOLDER.match(text))), None):
        thread.cwd, thread.turn_cwd = thread.cwd or told, told
    kinds = item.labels and item.labels.content_item_kinds
    if kinds and len(kinds) == len(texts):
        texts = [t for t, k in zip(texts, kinds, strict=True) if k.startswith(("user.", "unknown"))]
    return prompt_entries(texts, thread, key, ts)
