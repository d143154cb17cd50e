"""Cursor's hooks: where they are set and what they are told."""

import json
from collections.abc import Mapping
from typing import Any

from hippo_agent_kit.hook_settings import HookSettings
from hippo_agent_kit.json_text import Json
from hippo_agent_kit.json_values import as_object, text_at
from hippo_agents.cursor.harness import ID_PREFIX, TOOLS, accepted_title, called, typed_text
from hippo_core.sources import HookEvent, Loads, ToolFailure


class CursorHooks(HookSettings):
    loads = Loads((".cursor/rules", ".cursorrules", "AGENTS.md", "CLAUDE.md"))
    # None of these asks for a permission.
    events: Mapping[HookEvent, str] = {
        "session-start": "sessionStart",
        "prompt": "beforeSubmitPrompt",
        "file-touch": "postToolUse",
        "tool-failure": "postToolUseFailure",
        "session-end": "sessionEnd",
    }
    touch_events = ("file-touch", "tool-failure")
    # Hooks know every edit as `Write`.
    matchers: Mapping[HookEvent, str] = {"file-touch": "Read|Write|Shell"}
    grouped = False
    only_hooks = True
    format = Json(comments=True, append=True)
    header: Mapping[str, Any] = {"version": 1}
    timeout = 10
    id_prefix = ID_PREFIX
    typed_text = staticmethod(typed_text)

    def is_caller(self, payload: Mapping[str, Any]) -> bool:
        """Cursor runs Claude Code's hooks too, with its own payloads and names of events."""
        return bool(text_at(payload, "cursor_version"))

    def plan_in(self, payload: Mapping[str, Any]) -> str | None:
        return accepted_title(text_at(payload, "prompt"))

    def failure_in(self, payload: Mapping[str, Any]) -> ToolFailure | None:
        tool, arguments = called(text_at(payload, "tool_name"), payload.get("tool_input"))
        error = text_at(payload, "error_message")
        stopped = payload.get("is_interrupt") or payload.get("failure_type") == "permission_denied"
        if stopped or not (tool and error):
            return None
        return ToolFailure(tool, error, TOOLS.text(as_object(arguments)))

    def render(self, event: HookEvent, text: str) -> str:
        # No `continue` after a prompt: it would be merged with another hook's refusal.
        return json.dumps({"additional_context": text}) if text and event != "session-end" else ""
