"""Codex's hooks: where they are set and what they are told."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from hippo_agent_kit.hook_settings import HookSettings
from hippo_agent_kit.json_values import text_at
from hippo_agents.codex.harness import ID_PREFIX, typed_text
from hippo_core.sources import HookEvent, Loads, ToolFailure

_ADVICE = "Codex skips hooks until you trust them: start `codex` and approve hippo's when it asks."
_TAIL_BYTES = 4 << 20


class CodexHooks(HookSettings):
    loads = Loads(("AGENTS.md", "AGENTS.override.md"))
    events: Mapping[HookEvent, str] = {
        "session-start": "SessionStart",
        "prompt": "UserPromptSubmit",
        "tool-failure": "PostToolUse",
        "session-end": "SessionEnd",
    }
    # Codex's trust covers the whole entry: changing this makes everyone approve the hooks again.
    timeout = 10
    # Codex warns at every start about a longer one.
    end_timeout = 3
    advice = _ADVICE
    id_prefix = sub_agent_prefix = ID_PREFIX
    typed_text = staticmethod(typed_text)

    def failure_in(self, payload: Mapping[str, Any]) -> ToolFailure | None:
        """Codex reports every call and omits its exit code, which the rollout has by then."""
        from hippo_agent_kit.decoding import Decoder, UnusableRecordError
        from hippo_agents.codex.items import has_failed, item_entries
        from hippo_agents.codex.line import Line
        from hippo_agents.codex.records import Record
        from hippo_agents.codex.thread import Thread

        call, rollout = text_at(payload, "tool_use_id"), text_at(payload, "transcript_path")
        if not (call and os.path.isfile(rollout)):
            return None
        with open(rollout, "rb") as file:
            file.seek(max(0, os.path.getsize(rollout) - _TAIL_BYTES))
            mark = call.encode(errors="replace")
            lines = [line for line in file if mark in line]
        for line in lines:
            with suppress(UnusableRecordError):
                event = Decoder(Record).decode(line).payload
                if event and event.item and event.item.id == call and has_failed(event.item):
                    match item_entries(event.item, Thread(""), Line(call, None, None)):
                        case [asked, result] if asked.origin == "agent":
                            return ToolFailure(asked.tool_name or "", result.text, asked.text)
        return None
