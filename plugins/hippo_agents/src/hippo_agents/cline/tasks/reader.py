"""Reads a task: a person's words from what the editor showed, the rest from what the model saw."""

import os
import re
from collections.abc import Iterator
from datetime import datetime
from heapq import merge
from typing import Any

from attrs import evolve
from msgspec import Struct

from hippo_agent_kit.calls import refusal_entry, result_entry
from hippo_agent_kit.decoding import MALFORMED, NOT_JSON, Decoder, UnusableRecordError
from hippo_agent_kit.json_values import as_object, parse_json, text_at, time_of
from hippo_agent_kit.reading import DocumentReader
from hippo_agent_kit.settings_file import read_file
from hippo_agents.cline.records import Block, Message, text_in
from hippo_agents.cline.tasks.calls import SPEECH, SUMMARIES, blocks_in, call_entry
from hippo_agents.cline.tasks.finding import ROO_SUMMARY, SENT
from hippo_agents.cline.tasks.results import results_in
from hippo_agents.cline.tasks.shown import Shown, request_times, servers_in, tokens_in, typed_in
from hippo_agents.saved import plan_entries
from hippo_core.sources import Entry, SessionInfo, Transcript

_FOLDER = re.compile(r"(?m)^# Current Work(?:ing|space) Directory \((.+)\) Files$")


class _Step(Struct):
    """A record of either file."""

    key: str
    ts: float
    sent: Message | None = None
    typed: str = ""
    is_task: bool = False


class TaskReader(DocumentReader):
    decoder = Decoder(_Step)

    def __init__(self, transcript: Transcript, id_prefix: str) -> None:
        super().__init__(transcript)
        self._prefix, self._id = id_prefix, self.path.parent.name
        summary = parse_json(read_file(self.path.with_name(ROO_SUMMARY)))
        self._cwd = text_at(summary, "workspace") or None
        self._parent = text_at(summary, "parentTaskId")
        self._tokens = 0, 0
        self._servers: dict[str, str] = {}
        self._waiting: list[tuple[str, Block]] = []
        """The calls of the model's last message that have no result yet, with their keys."""

    def records_in(self, document: bytes) -> Iterator[dict[str, Any]]:
        shown = list(self._shown(_listed(document)))
        sent = _listed(read_file(self.path.with_name(SENT)) or b"[]")
        self._tokens, self._servers = tokens_in(shown), servers_in(shown)
        self._cwd = self._cwd or _folder_in(sent) or self._listed_folder()
        typed = (
            {"key": f"shown:{each.ts:.0f}", "ts": each.ts, "typed": words, "is_task": not at}
            for at, each in enumerate(shown)
            if (words := typed_in(each) if at else each.text)
        )
        return merge(typed, _timed(sent, shown), key=lambda step: step["ts"])

    def entries_of(self, record: _Step, number: int) -> Iterator[Entry]:
        key, ts, message = f"{self._id}:{record.key}", time_of(record.ts), record.sent
        if message is None:
            entry = Entry(key, "user", "human", record.typed, ts)
            yield evolve(entry, origin="agent") if record.is_task and self._parent else entry
        elif message.is_summary or message.is_marker or message.type == "reasoning":
            return
        elif message.role == "assistant":
            yield from self._written(message, key, ts)
        elif message.role == "user":
            yield from self._results(message, key, ts)
        else:
            raise UnusableRecordError

    def folder(self, record: _Step) -> str | None:
        return self._cwd

    def info(self) -> SessionInfo:
        return SessionInfo(
            self._prefix + self._id,
            cwd=self._cwd,
            parent=self._prefix + self._parent if self._parent else None,
            input_tokens=self._tokens[0],
            output_tokens=self._tokens[1],
        )

    def _shown(self, values: list[Any]) -> Iterator[Shown]:
        decoder = Decoder(Shown)
        for value in values:
            try:
                yield decoder.convert(value)
            except UnusableRecordError as error:
                self._skipped[str(error)] += 1

    def _listed_folder(self) -> str | None:
        """From Cline's list of all tasks."""
        tasks = parse_json(read_file(self.path.parent.parent.parent / "state/taskHistory.json"))
        listed = tasks if isinstance(tasks, list) else []
        own = next((task for task in listed if text_at(task, "id") == self._id), None)
        return text_at(own, "cwdOnTaskInitialization") or None

    def _written(self, message: Message, key: str, ts: datetime | None) -> Iterator[Entry]:
        self._waiting = []
        parts = (blocks_in(b.text or "") if b.type == "text" else [b] for b in message.blocks)
        for index, block in enumerate(block for part in parts for block in part):
            own, text = f"{key}:{index}", block.text if block.type == "text" else None
            if block.type == "tool_use" and block.name not in SUMMARIES:
                self._waiting.append((own, block))
                if (text := _speech_in(block)) is None:
                    yield call_entry(block, own, ts, self._cwd, self._servers)
            if text and text.strip():
                yield Entry(own, "assistant", "agent", text.strip(), ts)

    def _results(self, message: Message, key: str, ts: datetime | None) -> Iterator[Entry]:
        for index, result in enumerate(results_in(message.blocks)):
            own = f"{key}:{index}"
            by_id = [each for each in self._waiting if each[1].id and each[1].id == result.call_id]
            if not (found := by_id or [e for e in self._waiting if e[1].name == result.tool]):
                continue
            self._waiting.remove(found[0])
            call_key, call = found[0]
            if (speech := _speech_in(call)) is not None:
                yield from plan_entries(own, speech, ts, None) if result.accepts_plan else ()
            elif result.stopped:
                yield refusal_entry(own, result.text, ts)
            else:
                yield result_entry(own, call_key, result.text, ts, result.failed)


def _speech_in(call: Block) -> str | None:
    return text_at(call.input, SPEECH[call.name]) if call.name in SPEECH else None


def _listed(document: bytes) -> list[Any]:
    values = parse_json(document.decode("utf-8-sig", errors="replace"))
    if not isinstance(values, list):
        raise UnusableRecordError(NOT_JSON if values is None else MALFORMED)
    return values


def _timed(sent: list[Any], shown: list[Shown]) -> Iterator[dict[str, Any]]:
    """Roo Code dates its messages, and drops old ones. Cline did neither."""
    times, ts = request_times(shown), shown[0].ts if shown else 0
    for place, message in enumerate(sent):
        values = as_object(message)
        if isinstance(own := values.get("ts"), int):
            ts, key = own, f"{values.get('role')}:{own}"
        else:
            ts, key = times.get(place, ts), f"sent:{place}"
        yield {"key": key, "ts": ts, "sent": message or {}}


def _folder_in(sent: list[Any]) -> str | None:
    """The first message ends with the editor's state."""
    first = text_in(as_object(sent[0]).get("content")) if sent else ""
    found = _FOLDER.search(first.rpartition("<environment_details>")[2])
    return found[1] if found and os.path.isabs(found[1]) else None
