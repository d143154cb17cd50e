"""Codex's hooks: where they are set and what they are told."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hippo_agent_kit.hook_settings import HookSettings
from hippo_agent_kit.json_values import text_at
from hippo_agents.codex.harness import ACCEPTANCE, ID_PREFIX, POINTER, plan_in, typed_text
from hippo_core.sources import HookEvent, Loads, ToolFailure

if TYPE_CHECKING:
    from hippo_agents.codex.records import Item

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
    touch_events = ("tool-failure",)
    # Codex's trust covers the whole entry: changing this makes everyone approve the hooks again.
    timeout = 10
    # Codex warns at every start about a longer one.
    end_timeout = 3
    advice = _ADVICE
    id_prefix = sub_agent_prefix = ID_PREFIX

    def typed_text(self, text: str) -> str | None:
        return None if text.strip() == ACCEPTANCE or POINTER.fullmatch(text) else typed_text(text)

    def plan_in(self, payload: Mapping[str, Any]) -> str | None:
        """In the same thread the prompt is one sentence, and the rollout has the plan."""
        prompt, rollout = text_at(payload, "prompt").strip(), text_at(payload, "transcript_path")
        if prompt == ACCEPTANCE:
            plans = [item.text for item in _items(rollout, '"Plan"') if item.type == "Plan"]
            return plans[-1] if plans else None
        if POINTER.fullmatch(prompt):
            from hippo_agents.codex.prompts import attachment

            return attachment(prompt, Path(rollout)).strip()
        return plan_in(prompt).strip()

    def failure_in(self, payload: Mapping[str, Any]) -> ToolFailure | None:
        """Codex reports every call and omits its exit code, which the rollout has by then."""
        from hippo_agents.codex.items import has_failed, item_entries
        from hippo_agents.codex.line import Line
        from hippo_agents.codex.thread import Thread

        call, rollout = text_at(payload, "tool_use_id"), text_at(payload, "transcript_path")
        for item in _items(rollout, call) if call else ():
            if item.id == call and has_failed(item):
                match item_entries(item, Thread(""), Line(call, None, None)):
                    case [asked, result] if asked.origin == "agent":
                        return ToolFailure(asked.tool_name or "", result.text, asked.text)
        return None


def _items(rollout: str, holding: str) -> Iterator[Item]:
    """The items near the rollout's end whose lines hold a text."""
    from hippo_agent_kit.decoding import Decoder, UnusableRecordError
    from hippo_agents.codex.records import Record

    if not os.path.isfile(rollout):
        return
    with open(rollout, "rb") as file:
        file.seek(max(0, os.path.getsize(rollout) - _TAIL_BYTES))
        mark = holding.encode(errors="replace")
        lines = [line for line in file if mark in line]
    for line in lines:
        with suppress(UnusableRecordError):
            event = Decoder(Record).decode(line).payload
            if event and event.item:
                yield event.item
