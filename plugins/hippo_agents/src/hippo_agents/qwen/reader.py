"""Reads a chat a chunk at a time, and decides who wrote each prompt.

A fork repeats its original's records with their ids, so its copies have the same keys.
"""

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property

from attrs import define, evolve

from hippo_agent_kit.decoding import Decoder, UnusableRecordError
from hippo_agent_kit.json_values import as_object, count_at, parse_json, text_at, time_of
from hippo_agent_kit.reading import Reader
from hippo_agents.qwen.calls import call_entry, result_entries
from hippo_agents.qwen.commands import Commands
from hippo_agents.qwen.harness import typed_text
from hippo_agents.qwen.records import Outcome, Record
from hippo_agents.qwen.source import ID_PREFIX, sub_agent_id
from hippo_agents.saved import saved_text
from hippo_core.sources import Entry, SessionInfo, Transcript
from hippo_core.storage import Origin

_SPOKEN = (None, "mid_turn_user_message", "realtime_message")
"""The subtypes of a person's messages. The others are notices, schedules and goals' reminders."""


@define
class _Session:
    """What one chunk hands to the next."""

    id: str | None = None
    cwd: str | None = None
    branch: str | None = None
    parent: str | None = None
    forked_from: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    awaits_template: bool = False
    """A command was typed, and the next prompt is what it expands to."""

    @property
    def prompter(self) -> Origin:
        return "agent" if self.parent else "human"

    def note(self, record: Record) -> None:
        if not self.id and (id := record.session_id):
            self.id = ID_PREFIX + id
            if record.agent_id:
                self.id, self.parent = sub_agent_id(id, record.agent_id), self.id
        self.cwd, self.branch = self.cwd or record.cwd, record.git_branch or self.branch
        if not record.forked_from:
            self.input_tokens += count_at(record.usage_metadata, "promptTokenCount")
            self.output_tokens += count_at(record.usage_metadata, "candidatesTokenCount")
        elif original := record.forked_from.session_id:
            self.forked_from = ID_PREFIX + original


class QwenReader(Reader):
    decoder = Decoder(Record)
    remembered = ("session",)

    def __init__(self, transcript: Transcript) -> None:
        super().__init__(transcript)
        self.session = _Session()

    def entries_of(self, record: Record, number: int) -> list[Entry]:
        readers = {
            "user": self._prompt,
            "assistant": self._answer,
            "tool_result": self._results,
            "system": self._event,
        }
        if record.type not in readers:
            raise UnusableRecordError
        self.session.note(record)
        key = f"qwen:{record.uuid or f'{self.path.stem}:{number}'}"
        entries = readers[record.type](record, key, time_of(record.timestamp))
        return [evolve(e, cwd=e.cwd or record.cwd, branch=record.git_branch) for e in entries]

    def info(self) -> SessionInfo:
        session = self.session
        if session.parent and not self.title:
            about = parse_json(saved_text(self.path.with_suffix(".meta.json")))
            self.title = text_at(about, "description") or None
        return SessionInfo(
            session.id or ID_PREFIX + self.path.stem,
            cwd=session.cwd,
            branch=session.branch,
            title=self.title,
            parent=session.parent,
            forked_from=session.forked_from,
            input_tokens=session.input_tokens,
            output_tokens=session.output_tokens,
        )

    @cached_property
    def _commands(self) -> Commands:
        return Commands(self.session.cwd)

    def _prompt(self, record: Record, key: str, ts: datetime | None) -> Iterator[Entry]:
        is_spoken = record.subtype in _SPOKEN and record.provenance in (None, "real_user")
        if is_spoken and self.session.awaits_template:
            is_spoken = self.session.awaits_template = False
        if not (text := typed_text(part.text for part in record.parts if part.text)):
            return
        arguments = self._commands.arguments_in(text) if is_spoken else ""
        if typed := text if arguments is None else arguments:
            yield Entry(key, "user", self.session.prompter, typed, ts)
        else:
            yield Entry(key, "user", "system", text, ts)

    def _answer(self, record: Record, key: str, ts: datetime | None) -> Iterator[Entry]:
        self.session.awaits_template = False
        for index, part in enumerate(record.parts):
            if part.function_call:
                yield call_entry(part.function_call, f"{key}:{index}", ts, record.cwd)
            elif part.text and not part.thought:
                yield Entry(f"{key}:{index}", "assistant", "agent", part.text, ts)

    def _results(self, record: Record, key: str, ts: datetime | None) -> Iterator[Entry]:
        outcome = record.tool_call_result or Outcome()
        for index, part in enumerate(record.parts):
            if result := part.function_response:
                yield from result_entries(result, outcome, f"{key}:{index}", ts, record.cwd)

    def _event(self, record: Record, key: str, ts: datetime | None) -> Iterator[Entry]:
        payload = as_object(record.system_payload)
        if record.subtype == "custom_title":
            self.title = text_at(payload, "customTitle") or self.title
        elif record.subtype == "parent_session" and (id := text_at(payload, "parentSessionId")):
            self.session.parent = ID_PREFIX + id
        elif record.subtype == "slash_command" and payload.get("phase") == "invocation":
            self.session.awaits_template = bool(payload.get("sentToModel"))
            command = text_at(payload, "rawCommand").strip()
            if self.session.awaits_template and len(command.split(None, 1)) > 1:
                yield Entry(key, "user", self.session.prompter, command, ts)
