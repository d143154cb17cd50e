"""Gemini CLI's hooks: where they are set and what they are told."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hippo_agent_kit.agent_settings import HookSettings, payload_text
from hippo_agents.gemini.harness import ID_PREFIX, command_failed, typed_text
from hippo_core.sources import HookCall, HookEvent, ToolFailure

# No SessionStart: on resume, Gemini CLI drops a prompt that its context was put in front of.
_EVENTS: Mapping[HookEvent, str] = {
    "prompt": "BeforeAgent",
    "tool-failure": "AfterTool",
    "session-end": "SessionEnd",
}
_TIMEOUT_MILLISECONDS = 10_000


class GeminiHooks(HookSettings):
    def __init__(self, location: Path) -> None:
        super().__init__(location, _EVENTS, _TIMEOUT_MILLISECONDS, comments=True)

    def parse(self, event: HookEvent, payload: Mapping[str, Any]) -> HookCall | None:
        session = payload_text(payload, "session_id")
        if not session or event not in _EVENTS:
            return None
        failure = _failure(payload) if event == "tool-failure" else None
        if event == "tool-failure" and not failure:
            return None
        prompt = typed_text(payload_text(payload, "prompt")) if event == "prompt" else ""
        return HookCall(
            session=ID_PREFIX + session,
            cwd=Path(payload_text(payload, "cwd")).absolute(),
            prompt=prompt or None,
            needs_opening=True,
            failure=failure,
        )


def _failure(payload: Mapping[str, Any]) -> ToolFailure | None:
    from hippo_agents.gemini.entries import call_entries, unwrapped
    from hippo_agents.gemini.records import ToolCall

    response, arguments = payload.get("tool_response"), payload.get("tool_input")
    if not isinstance(response, dict):
        return None
    tool, output = payload_text(payload, "tool_name"), payload_text(response, "llmContent")
    error = response.get("error")
    if not (error or command_failed(tool, output)):
        return None
    call = ToolCall(name=tool, args=arguments if isinstance(arguments, dict) else None)
    asked = call_entries(call, "", None, None)[0]
    message = payload_text(error, "message") if isinstance(error, dict) else ""
    return ToolFailure(asked.tool_name or tool, message or unwrapped(output), asked.text)
