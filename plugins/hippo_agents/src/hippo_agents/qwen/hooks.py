"""Qwen Code's hooks: where they are set and what they are told."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import evolve

from hippo_agent_kit.hook_settings import HookSettings
from hippo_agent_kit.json_text import Json
from hippo_agent_kit.json_values import as_object, text_at
from hippo_agents.appended import marked
from hippo_agents.qwen.harness import SHELL, command_result
from hippo_agents.qwen.source import ID_PREFIX, sub_agent_id
from hippo_core.sources import HookCall, HookEvent, Loads, ToolFailure


class QwenHooks(HookSettings):
    loads = Loads(("QWEN.md", "AGENTS.md", ".qwen/QWEN.local.md", ".qwen/rules"))
    events: Mapping[HookEvent, str] = {
        "session-start": "SessionStart",
        "prompt": "UserPromptSubmit",
        "file-touch": "PostToolUse",
        "tool-failure": "PostToolUseFailure",
        "session-end": "SessionEnd",
    }
    touch_events = ("file-touch", "tool-failure")
    matchers: Mapping[HookEvent, str] = {"file-touch": f"read_file|edit|write_file|{SHELL}"}
    # Older versions take milliseconds. Newer ones take seconds, but milliseconds from 1,000 on.
    timeout = 10_000
    format = Json(comments=True, append=True)
    id_prefix = sub_agent_prefix = ID_PREFIX

    def parse(self, event: HookEvent, payload: Mapping[str, Any]) -> HookCall | None:
        # The prompt's hook also fires for tools' results and other hooks' requests, and `prompt`
        # holds templates and attached files. Only a person's own prompt has this field.
        typed = text_at(payload, "submitted_prompt")
        if not (call := super().parse(event, {**payload, "prompt": typed})):
            return None
        if call.parent:
            agent = sub_agent_id(text_at(payload, "session_id"), text_at(payload, "agent_id"))
            call = evolve(call, session=agent)
        # The start block goes into the system prompt, which a resumed session has lost.
        return evolve(call, resumed=False)

    def typed_text(self, text: str) -> str:
        return text.strip()

    def failure_in(self, payload: Mapping[str, Any]) -> ToolFailure | None:
        from hippo_agents.qwen.calls import TOOLS

        tool, error = text_at(payload, "tool_name"), text_at(payload, "error")
        if not (tool and error) or payload.get("is_interrupt"):
            return None
        error = command_result(error)[0] if tool == SHELL else error
        return ToolFailure(tool, error, TOOLS.text(as_object(payload.get("tool_input"))))

    def render(self, event: HookEvent, text: str) -> str:
        return super().render(event, marked(event, text))

    def obstacle(self, folder: Path) -> str | None:
        return self.disabled_in([folder / ".qwen/settings.json", self.location])
