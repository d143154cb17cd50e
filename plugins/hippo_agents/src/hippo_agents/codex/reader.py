"""Reads a rollout a chunk at a time, and decides which line speaks for each turn."""

import os
import re
from typing import Any

from attrs import evolve

from hippo_agent_kit.decoding import Decoder, UnusableRecordError
from hippo_agent_kit.json_values import time_of
from hippo_agent_kit.reading import DocumentReader
from hippo_agents.codex import imports
from hippo_agents.codex.calls import call_entries, output_entries
from hippo_agents.codex.harness import ID_PREFIX, is_injected, is_one_element, typed_text
from hippo_agents.codex.items import item_entries, patch_entries
from hippo_agents.codex.line import Line
from hippo_agents.codex.prompts import goal_entries, prompt_entries, review_entries
from hippo_agents.codex.records import Document, Item, Payload, Record, text_of, texts_of
from hippo_agents.codex.thread import Thread
from hippo_core.jsonl import Batch, Position
from hippo_core.sources import Entry, SessionInfo, Transcript

_NAME = re.compile(r"rollout-[\d-]{10}(?:T[\d-]{8})?-")
_FOLDER = re.compile(r"<environment_context>.*?(?:<cwd>|working directory: )([^<\n]+)", re.DOTALL)
_CALLS = frozenset({"custom_tool_call", "function_call", "local_shell_call", "web_search_call"})
_OUTPUTS = frozenset({"custom_tool_call_output", "function_call_output", "local_shell_call_output"})
_TURN_STARTS = frozenset({"task_started", "turn_started"})
_TURN_ENDS = frozenset({"task_complete", "turn_complete", "turn_aborted"})
_TOLD_BY_ITEMS = frozenset(
    {"agent_message", "entered_review_mode", "exited_review_mode", "patch_apply_end"}
    | {"user_message"}
)
_BOOKKEEPING = frozenset(
    """
    dynamic_tools_updated inter_agent_communication inter_agent_communication_metadata
    realtime_item retained_context security_risk_score state token_usage_record world_state

    additional_tools compaction compaction_summary context_compaction ghost_snapshot
    image_generation_call reasoning tool_search_call tool_search_output

    agent_reasoning agent_reasoning_raw_content collab_agent_interaction_end
    collab_agent_spawn_end collab_close_end collab_resume_end collab_waiting_end
    context_compacted dynamic_tool_call_request dynamic_tool_call_response error exec_command_end
    guardian_assessment image_generation_end mcp_tool_call_end sub_agent_activity
    thread_rolled_back thread_settings_applied token_count undo_completed view_image_tool_call
    web_search_end
    """.split()  # noqa: SIM905
)


class CodexReader(DocumentReader):
    decoder = Decoder(Record)
    remembered = ("thread",)

    def __init__(self, transcript: Transcript) -> None:
        super().__init__(transcript)
        self.thread = Thread(_NAME.sub("", self.path.name.partition(".json")[0]))
        self._plans: dict[int, str] = {}

    def fetch(self, position: Position | None) -> Batch:
        if self.path.suffix != ".zst":
            return super().fetch(position)
        from hippo_agents.compressed import read_compressed

        return read_compressed(self.path, position)

    def records_in(self, document: bytes) -> list[Any]:
        rollout = Decoder(Document).decode(document)
        self.thread.read_header(rollout.session, None)
        return rollout.items

    def entries_of(self, record: Record, number: int) -> list[Entry]:
        thread = self.thread
        payload, kind = record.payload or record, _kind(record)
        if kind == "session_meta":
            thread.read_header(payload, record.timestamp)
            return []
        copied = thread.is_copy(record, payload)
        if payload.info:
            thread.count(payload.info, copied=copied)
        if copied or kind in _BOOKKEEPING or payload.type in _BOOKKEEPING:
            return []
        if kind == "turn_context":
            thread.cwd, thread.turn_cwd = thread.cwd or payload.cwd, payload.cwd or thread.turn_cwd
            thread.awaits_template = False
            return []
        ts = time_of(record.timestamp or thread.started)
        line = Line(f"{thread.id}:{number}", ts, thread.turn_cwd or thread.cwd)
        if kind == "response_item":
            entries = self._response(record, payload, line)
        elif kind == "event_msg":
            entries = self._event(payload, line, number)
        elif kind == "compacted":
            text = text_of(payload.message)
            entries = [line.entry("user", "system", text)] if text else []
        else:
            raise UnusableRecordError
        if thread.importing and entries:
            thread.imported_until = record.timestamp
        if thread.repeating or (entries and entries[0].text == imports.CLOSING_MARK):
            return [evolve(entry, origin="system", approved_plan=False) for entry in entries]
        return entries

    def folder(self, record: Record) -> str | None:
        return self.thread.turn_cwd or self.thread.cwd

    def info(self) -> SessionInfo:
        thread = self.thread
        original = None if thread.parent else thread.forked_from
        return SessionInfo(
            ID_PREFIX + thread.id,
            cwd=thread.cwd,
            branch=thread.branch,
            title=self.title,
            parent=thread.parent and ID_PREFIX + thread.parent,
            forked_from=ID_PREFIX + original if original else None,
            input_tokens=thread.input_tokens,
            output_tokens=thread.output_tokens,
            remote=thread.remote,
            commit=thread.commit,
            imported_from=thread.imported_from,
            imported_until=time_of(thread.imported_until),
        )

    def _event(self, event: Payload, line: Line, number: int) -> list[Entry]:
        thread = self.thread
        if event.type == "item_completed" and event.item:
            return self._item(event.item, line, number)
        if event.type == "thread_goal_updated":
            return goal_entries(event.goal, thread, line, self.path) if event.goal else []
        if event.type in _TOLD_BY_ITEMS:
            thread.has_events |= event.type == "user_message"
            return [] if thread.has_items else self._older_event(event, line)
        if event.type in _TURN_STARTS:
            thread.repeating, thread.patches = self._repeats(event.turn_id or ""), {}
        elif event.type in _TURN_ENDS:
            thread.repeating = thread.importing = thread.awaits_template = False
        elif event.type == "thread_name_updated":
            self.title = event.thread_name or self.title
        else:
            raise UnusableRecordError
        return []

    def _older_event(self, event: Payload, line: Line) -> list[Entry]:
        thread = self.thread
        if event.type == "agent_message" and thread.has_events:
            return [line.entry("assistant", "agent", text_of(event.message))]
        if event.type == "user_message" and _needs_witness(texts := [text_of(event.message)]):
            return self._prompt(texts, line)
        if event.type == "patch_apply_end" and event.success and not thread.patches:
            return patch_entries(event.changes, line) if event.changes else []
        if event.type == "entered_review_mode":
            return review_entries(event.target, thread, line)
        if event.type == "exited_review_mode":
            thread.awaits_template = False
        return []

    def _item(self, item: Item, line: Line, number: int) -> list[Entry]:
        thread = self.thread
        if item.type == "Plan":
            thread.plan_line, thread.plan_chunk = number, self.start
            self._plans = {number: item.text or ""}
        elif not thread.has_items:
            # Older rollouts have items too, but only a plan is nowhere else.
            return []
        if item.type == "UserMessage":
            return self._prompt(texts_of(item.content), line)
        if item.type == "EnteredReviewMode":
            return review_entries(item.target, thread, line)
        if item.type == "ExitedReviewMode":
            thread.awaits_template = False
            return []
        return item_entries(item, thread, line)

    def _response(self, record: Record, item: Payload, line: Line) -> list[Entry]:
        thread, notes = self.thread, record.metadata
        if notes and notes.compaction_output:
            return []
        if item.type in _CALLS:
            thread.answered = True
            return call_entries(item, thread, line)
        if item.type in _OUTPUTS:
            if notes and notes.additional_context_tool_output:
                return [line.entry("tool_result", "system", text_of(item.output))]
            return output_entries(item, thread, line)
        if item.type == "agent_message":
            return [line.entry("user", "agent", text_of(item.content))]
        if item.type != "message":
            raise UnusableRecordError
        thread.answered |= item.role == "assistant"
        if thread.has_items:
            return []
        if item.role == "assistant" and not thread.has_events:
            return [line.entry("assistant", "agent", text_of(item.content))]
        return self._message(item, line, bool(record.payload)) if item.role == "user" else []

    def _message(self, item: Payload, line: Line, has_events: bool) -> list[Entry]:
        thread, texts = self.thread, texts_of(item.content)
        if told := next((found[1] for text in texts if (found := _FOLDER.match(text))), None):
            thread.cwd, thread.turn_cwd = thread.cwd or told, told
            line = line._replace(cwd=told)
        kinds = item.labels and item.labels.content_item_kinds
        if kinds and len(kinds) == len(texts):
            labelled = zip(texts, kinds, strict=True)
            texts = [text for text, kind in labelled if kind.startswith(("user.", "unknown"))]
        texts = [text for text in texts if text and not is_injected(text)]
        if has_events and _needs_witness(texts):
            return [line.entry("user", "system", "\n".join(texts))]
        return self._prompt(texts, line)

    def _prompt(self, parts: list[str], line: Line) -> list[Entry]:
        return prompt_entries(parts, self.thread, line, self.path, self._plan_on)

    def _plan_on(self, wanted: int) -> str:
        """A cursor holds no text, so a plan that an earlier chunk had is read again."""
        if wanted in self._plans:
            return self._plans[wanted]
        record = self.read_again(self.thread.plan_chunk, wanted)
        event = record and record.payload
        return (event and event.item and event.item.text) or ""

    def _repeats(self, turn: str) -> bool:
        thread = self.thread
        thread.importing = turn.startswith(imports.TURN_PREFIX)
        if not thread.importing:
            return thread.is_inherited_turn(turn)
        if thread.has_original is None:
            original = imports.original_of(self.path, thread.id)
            # Cursor's older transcripts are plain text, which hippo does not read.
            thread.has_original = bool(
                original and original.suffix != ".txt" and os.path.isfile(original)
            )
            thread.imported_from = imports.session_in(original) if original else None
        return thread.has_original or bool(thread.forked_from)


def _kind(record: Record) -> str | None:
    """The envelope's type, or the one that a line without an envelope would have."""
    if record.payload:
        return record.type
    if record.type:
        return "response_item"
    return "session_meta" if record.id else record.record_type


def _needs_witness(texts: list[str]) -> bool:
    """Such text may be context of a kind unknown here. Only a prompt gets an event as well."""
    return bool(texts) and all(is_one_element(text) and typed_text(text) == text for text in texts)
