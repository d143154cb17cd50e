"""Gemini CLI's hooks: where they are set and what they are told."""

from collections.abc import Mapping
from typing import Any

from hippo_agent_kit.hook_settings import HookSettings
from hippo_agent_kit.json_text import Json
from hippo_agent_kit.json_values import as_object, text_at
from hippo_agents.gemini.harness import ID_PREFIX, command_failed, typed_text
from hippo_core.sources import HookEvent, Loads, ToolFailure


class GeminiHooks(HookSettings):
    # Without a GEMINI.md, teams commonly set it to read AGENTS.md.
    loads = Loads(("GEMINI.md",), ("AGENTS.md",))
    # No SessionStart: on resume, Gemini CLI drops a prompt that its context was put in front of.
    events: Mapping[HookEvent, str] = {
        "prompt": "BeforeAgent",
        "tool-failure": "AfterTool",
        "session-end": "SessionEnd",
    }
    touch_events = ("tool-failure",)
    needs_opening = True
    timeout = 10_000  # milliseconds
    format = Json(comments=True, append=True)
    id_prefix = ID_PREFIX
    typed_text = staticmethod(typed_text)

    def failure_in(self, payload: Mapping[str, Any]) -> ToolFailure | None:
        from hippo_agents.gemini.entries import TOOLS, tool_name, unwrapped
        from hippo_agents.gemini.records import ToolCall

        tool, response = text_at(payload, "tool_name"), as_object(payload.get("tool_response"))
        output, error = text_at(response, "llmContent"), response.get("error")
        if not (error or command_failed(tool, output)):
            return None
        message = text_at(error, "message") or unwrapped(output)
        call = TOOLS.text(as_object(payload.get("tool_input")))
        return ToolFailure(tool_name(ToolCall(name=tool)), message, call)
