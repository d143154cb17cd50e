"""Reads a session's log of events. Its sub-agents write to the same one."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from attrs import define, evolve
from msgspec import Struct

from hippo_agent_kit.decoding import MALFORMED, Decoder, UnusableRecordError
from hippo_agent_kit.json_values import as_object, text_at, time_of
from hippo_agent_kit.reading import Reader
from hippo_agents.copilot.calls import PLAN_TOOL, Calls, output_of
from hippo_agents.copilot.harness import typed_in
from hippo_agents.copilot.session import Session
from hippo_agents.saved import plan_entries
from hippo_core.sources import Entry, SessionInfo, Transcript

# Whatever else starts so is bookkeeping, thinking, a template or a copy of another event's text.
_FAMILIES = frozenset(
    {
        *("abort", "assistant", "external_tool", "hook", "mcp", "model", "permission"),
        *("session", "skill", "subagent", "system", "tool", "tool_search"),
    }
)
_NOTICES = {
    "session.compaction_complete": "summaryContent",
    "session.error": "message",
    "system.notification": "content",
}


class Event(Struct, rename="camel", gc=False):
    type: str = ""
    id: str | None = None
    timestamp: str | None = None
    agent_id: str | None = None
    data: dict[str, Any] | None = None


@define
class _Proposal:
    """Where the plan that waits for a verdict is."""

    call: str | None = None
    start: dict[str, int] | None = None
    number: int = 0


class CopilotReader(Reader):
    decoder = Decoder(Event)
    remembered = ("session", "calls", "proposal")

    def __init__(self, transcript: Transcript) -> None:
        super().__init__(transcript)
        self.session, self.calls, self.proposal = Session(), Calls(), _Proposal()

    def entries_of(self, record: Event, number: int) -> Iterable[Entry]:
        data, ts = record.data or {}, time_of(record.timestamp)
        key = record.id or f"{self.path.parent.name}:{number}"
        self.session.note(record.type, data)
        match record.type:
            case "user.message":
                return self._prompt(key, data, ts, bool(record.agent_id or self.session.parent))
            case "assistant.message":
                text = _content(data)
                return [Entry(key, "assistant", "agent", text, ts)] if text else []
            case "tool.execution_start" | "tool.user_requested":
                return self._call(key, record, ts, number)
            case "human_response.recorded":
                return self._response(key, data, ts)
            case "tool.execution_complete":
                return [*self.calls.end(key, data, ts), *self._plan_in_result(key, data, ts)]
            case notice if notice in _NOTICES:
                text = text_at(data, _NOTICES[notice])
                return [Entry(key, "user", "system", text, ts)] if text else []
            case other if other.partition(".")[0] in _FAMILIES:
                return []
        raise UnusableRecordError

    def folder(self, record: Event) -> str | None:
        return self.session.cwd

    def info(self) -> SessionInfo:
        return self.session.info(self.path.parent)

    def _prompt(
        self, key: str, data: dict[str, Any], ts: datetime | None, is_delegated: bool
    ) -> list[Entry]:
        text, source = _content(data), text_at(data, "source") or "user"
        if source.startswith("agent-") or (is_delegated and source == "user"):
            return [Entry(key, "user", "agent", text, ts)] if text else []
        is_typed = source == "user" and not data.get("isAutopilotContinuation")
        if is_typed and (typed := typed_in(text, text_at(data, "transformedContent"))):
            return [Entry(key, "user", "human", typed, ts)]
        return [Entry(key, "user", "system", text, ts)] if text else []

    def _call(self, key: str, event: Event, ts: datetime | None, number: int) -> list[Entry]:
        data = event.data or {}
        if data.get("toolName") == PLAN_TOOL:
            start = dict(self.start) if self.start else None
            self.proposal = _Proposal(text_at(data, "toolCallId"), start, number)
        asked = self.calls.start(key, data, ts, self.session.cwd)
        # What a person ran with `!` is no more evidence than it is in Claude Code.
        is_aside = event.type == "tool.user_requested"
        return [evolve(call, origin="system") for call in asked] if is_aside else asked

    def _response(self, key: str, data: dict[str, Any], ts: datetime | None) -> list[Entry]:
        """Newer versions say who answered a question or judged a plan, and give the whole plan."""
        call, response = text_at(data, "toolCallId"), as_object(data.get("response"))
        if call == self.proposal.call:
            self.proposal = _Proposal()
        if data.get("actor") == "host_automation":
            self.calls.tools.pop(call, None)  # Its result is then no reply.
        elif response.get("responseKind") == PLAN_TOOL and response.get("approved") is True:
            plan = text_at(response, "planContent") or text_at(response, "summary")
            return plan_entries(key, plan, ts, self.session.cwd)
        return []

    def _plan_in_result(self, key: str, data: dict[str, Any], ts: datetime | None) -> list[Entry]:
        if text_at(data, "toolCallId") != self.proposal.call:
            return []
        proposal, self.proposal, verdict = self.proposal, _Proposal(), output_of(data)
        # Autopilot approves a plan by itself, in the same words as a person who chooses it.
        if not verdict.startswith("Plan approved") or "autopilot mode" in verdict:
            return []
        asked = self.read_again(proposal.start, proposal.number)
        summary = text_at(as_object(asked and asked.data).get("arguments"), "summary")
        return plan_entries(f"{key}:plan", summary, ts, self.session.cwd)


def _content(message: dict[str, Any]) -> str:
    if not isinstance(content := message.get("content"), str | None):
        raise UnusableRecordError(MALFORMED)
    return (content or "").strip()
