"""Claude Code's hooks: where they are set and what they are told."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hippo_agent_kit.agent_settings import HookSettings, payload_text
from hippo_claude.harness import typed_text
from hippo_core.sources import HookCall, HookEvent, ToolFailure

_EVENTS: Mapping[HookEvent, str] = {
    "session-start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "tool-failure": "PostToolUseFailure",
    "session-end": "SessionEnd",
}
# Left unset, a prompt would wait 30 seconds for its hook and the end hook would get only 1.5.
_TIMEOUT_SECONDS = 10


class ClaudeHooks(HookSettings):
    def __init__(self, location: Path) -> None:
        super().__init__(location, _EVENTS, _TIMEOUT_SECONDS)

    def parse(self, event: HookEvent, payload: Mapping[str, Any]) -> HookCall | None:
        session, sub_agent = payload_text(payload, "session_id"), payload_text(payload, "agent_id")
        if not session or payload.get("is_interrupt"):
            return None
        from_person = event == "prompt" and not sub_agent
        return HookCall(
            session=f"agent-{sub_agent}" if sub_agent else session,
            cwd=Path(payload_text(payload, "cwd")).absolute(),
            prompt=(typed_text(payload_text(payload, "prompt")) or None) if from_person else None,
            failure=_failure(payload) if event == "tool-failure" else None,
        )


def _failure(payload: Mapping[str, Any]) -> ToolFailure | None:
    from hippo_claude.entries import call_text

    tool, error = payload_text(payload, "tool_name"), payload_text(payload, "error")
    arguments = payload.get("tool_input")
    call = call_text(arguments) if isinstance(arguments, dict) else ""
    return ToolFailure(tool, error, call) if tool and error else None
