"""Claude Code's hooks: where they are set and what they are told."""

from collections.abc import Mapping
from typing import Any

from hippo_agent_kit.hook_settings import HookSettings
from hippo_agent_kit.json_values import as_object, text_at
from hippo_claude.harness import typed_text
from hippo_core.sources import HookEvent, ToolFailure


class ClaudeHooks(HookSettings):
    events: Mapping[HookEvent, str] = {
        "session-start": "SessionStart",
        "prompt": "UserPromptSubmit",
        "tool-failure": "PostToolUseFailure",
        "session-end": "SessionEnd",
    }
    # Left unset, a prompt would wait 30 seconds for its hook and the end hook would get only 1.5.
    timeout = 10
    sub_agent_prefix = "agent-"
    typed_text = staticmethod(typed_text)

    def failure_in(self, payload: Mapping[str, Any]) -> ToolFailure | None:
        from hippo_claude.entries import TOOLS

        tool, error = text_at(payload, "tool_name"), text_at(payload, "error")
        if not (tool and error) or payload.get("is_interrupt"):
            return None
        return ToolFailure(tool, error, TOOLS.text(as_object(payload.get("tool_input"))))
