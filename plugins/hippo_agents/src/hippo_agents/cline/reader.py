"""Reads a session: one document of messages, which compaction leaves whole, and its manifest."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from attrs import evolve

from hippo_agent_kit.calls import refusal_entry, reply_entry, result_entry
from hippo_agent_kit.decoding import Decoder, UnusableRecordError
from hippo_agent_kit.json_values import as_object, count_at, text_at, time_of
from hippo_agent_kit.reading import DocumentReader
from hippo_agents.cline.manifest import Manifest
from hippo_agents.cline.prompts import Commands, accepts_plan, unwrapped
from hippo_agents.cline.records import Block, Message, Session, text_in
from hippo_agents.cline.stores import ID_PREFIX, MESSAGES, manifest_of
from hippo_agents.cline.tools import TOOLS, calls_in, outcomes_in
from hippo_agents.saved import plan_entries
from hippo_core.sources import Entry, SessionInfo, Transcript

_DISMISSED = "[User dismissed the question]"


class Run(NamedTuple):
    """A prompt, and the first call that the model made for it."""

    prompt: Entry
    call_id: str | None
    called_at: datetime | None


class SessionReader(DocumentReader):
    decoder = Decoder(Message)

    def __init__(self, transcript: Transcript) -> None:
        super().__init__(transcript)
        self.runs: list[Run] = []
        self._manifest = Manifest(manifest_of(self.path))
        self._commands = Commands(self._manifest.project)
        folder, stem = self.path.parent.name, self.path.name.removesuffix(MESSAGES)
        self._is_sub_agent = stem != folder
        self._id = f"{folder}__{stem}" if self._is_sub_agent else folder
        self._is_scheduled = False
        self._first_own = 0
        self._input_tokens = self._output_tokens = 0
        self._calls: dict[str | None, Block] = {}
        self._prompt: Entry | None = None
        self._last_answer = ""

    def records_in(self, document: bytes) -> list[Any]:
        session = Decoder(Session).decode(document)
        self._is_scheduled = text_at(session.origin, "mode") == "automation"
        if self._manifest.is_migrated and not self._is_sub_agent:
            # The task's folder has what was copied, with its times. No copied prompt is wrapped.
            texts = (text_in(as_object(each).get("content")) for each in session.messages)
            own = (at for at, text in enumerate(texts) if text.startswith("<user_input"))
            self._first_own = next(own, len(session.messages))
        return session.messages

    def entries_of(self, record: Message, number: int) -> Iterator[Entry]:
        if record.role not in ("user", "assistant"):
            raise UnusableRecordError
        ts = time_of(record.ts)
        if not self._manifest.is_inherited(ts):
            self._input_tokens += count_at(record.metrics, "inputTokens")
            self._output_tokens += count_at(record.metrics, "outputTokens")
        if number < self._first_own:
            return
        for index, block in enumerate(record.blocks):
            key = f"{record.id or f'{self._id}:{number}'}:{index}"
            if block.type == "tool_use":
                yield from self._call(block, key, ts)
            elif block.type == "tool_result":
                yield from self._result(block, key, ts)
            elif block.type == "text" and block.text and block.text.strip():
                prose = self._asked if record.role == "user" else self._answered
                yield from prose(record, Entry(key, "user", "system", block.text, ts))

    def folder(self, record: Message) -> str | None:
        return self._manifest.cwd

    def info(self) -> SessionInfo:
        session = SessionInfo(
            ID_PREFIX + self._id,
            cwd=self._manifest.cwd,
            branch=self._manifest.branch,
            remote=self._manifest.remote,
            input_tokens=self._input_tokens,
            output_tokens=self._output_tokens,
        )
        if self._is_sub_agent:
            return evolve(session, parent=ID_PREFIX + self.path.parent.name)
        return self._manifest.describe(session)

    def _asked(self, message: Message, entry: Entry) -> Iterator[Entry]:
        if entry.text.startswith("<hook_context"):
            return
        prompt, marks = unwrapped(entry.text), message.metadata or {}
        if "kind" in marks or "displayRole" in marks or self._is_scheduled:
            yield evolve(entry, text=prompt or entry.text)
        elif self._is_sub_agent:
            is_notice = marks.get("userRunSpan") == 0
            yield entry if is_notice else evolve(entry, origin="agent", text=prompt or entry.text)
        elif prompt is None:
            yield evolve(entry, origin="human") if self._manifest.is_imported(entry.ts) else entry
        elif prompt:
            entry = self._as_typed(evolve(entry, text=prompt))
            # A message that is sent while the model works begins no run.
            if marks.get("userRunSpan") != 0:
                self._prompt = entry
            yield entry

    def _as_typed(self, prompt: Entry) -> Entry:
        if accepts_plan(prompt.text):
            plans = plan_entries(prompt.key, self._last_answer, prompt.ts, None)
            return next(iter(plans), prompt)
        typed = self._commands.typed_in(prompt.text)
        return evolve(prompt, origin="human", text=typed) if typed else prompt

    def _answered(self, message: Message, entry: Entry) -> Iterator[Entry]:
        if (message.metadata or {}).keys() & {"displayRole", "displayOnly"}:
            yield evolve(entry, role="assistant")
            return
        if not any(block.type == "tool_use" for block in message.blocks):
            self._last_answer = entry.text
        yield evolve(entry, role="assistant", origin="agent")

    def _call(self, call: Block, key: str, ts: datetime | None) -> Iterator[Entry]:
        self._calls[call.id] = call
        if self._prompt:
            self.runs.append(Run(self._prompt, call.id, ts))
            self._prompt = None
        for part, arguments in enumerate(calls_in(call.name or "", call.input)):
            id = f"{call.id}:{part}"
            yield TOOLS.entry(f"{key}:{part}", call.name, id, arguments, ts, self._manifest.cwd)

    def _result(self, result: Block, key: str, ts: datetime | None) -> Iterator[Entry]:
        call = self._calls.get(result.tool_use_id, result)
        outcomes = outcomes_in(result.content, is_error=bool(result.is_error))
        for part, outcome in enumerate(outcomes):
            own, id = f"{key}:{part}", f"{result.tool_use_id}:{part}"
            if outcome.stopped:
                yield refusal_entry(own, outcome.text, ts)
                if outcome.reason:
                    yield reply_entry(own, call.name, outcome.reason, ts)
            elif call.name == "ask_question" and not outcome.failed and self._answers(call, result):
                yield reply_entry(own, call.name, result.content, ts)
            else:
                entry = result_entry(own, id, outcome.text, ts, outcome.failed)
                yield evolve(entry, tool_name=call.name)

    def _answers(self, question: Block, result: Block) -> bool:
        """Without a terminal, Cline takes the first option by itself."""
        options, answer = as_object(question.input).get("options"), result.content
        is_first = isinstance(options, list) and options[:1] == [answer]
        if is_first and not self._manifest.is_interactive:
            return False
        return isinstance(answer, str) and answer.strip() not in ("", _DISMISSED)
