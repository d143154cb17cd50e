"""Codex's hooks: where they are set and what they are told."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from hippo_agent_kit.agent_settings import HookSettings, payload_text
from hippo_agents.codex.harness import ID_PREFIX, typed_text
from hippo_core.sources import HookCall, HookEvent, ToolFailure

_EVENTS: Mapping[HookEvent, str] = {
    "session-start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "tool-failure": "PostToolUse",
    "session-end": "SessionEnd",
}
# Codex's trust covers the whole entry: changing this makes everyone approve the hooks again.
_TIMEOUT_SECONDS = 10
# Codex warns at every start about a longer one.
_END_TIMEOUT_SECONDS = 3
_ADVICE = "Codex skips hooks until you trust them: start `codex` and approve hippo's when it asks."
_TAIL_BYTES = 4 << 20


class CodexHooks(HookSettings):
    def __init__(self, location: Path) -> None:
        super().__init__(location, _EVENTS, _TIMEOUT_SECONDS, _ADVICE, _END_TIMEOUT_SECONDS)

    def parse(self, event: HookEvent, payload: Mapping[str, Any]) -> HookCall | None:
        session, sub_agent = payload_text(payload, "session_id"), payload_text(payload, "agent_id")
        failure = _failure(payload) if event == "tool-failure" else None
        if not session or (event == "tool-failure" and not failure):
            return None
        from_person = event == "prompt" and not sub_agent
        return HookCall(
            session=ID_PREFIX + (sub_agent or session),
            cwd=Path(payload_text(payload, "cwd")).absolute(),
            prompt=(typed_text(payload_text(payload, "prompt")) or None) if from_person else None,
            failure=failure,
        )


def _failure(payload: Mapping[str, Any]) -> ToolFailure | None:
    """Codex reports every call and omits its exit code, which the rollout has by then."""
    from hippo_agents.codex.items import has_failed, item_entries
    from hippo_agents.codex.records import Record
    from hippo_agents.codex.thread import Thread
    from hippo_agents.json_records import Decoder, UnusableRecordError

    call, rollout = payload_text(payload, "tool_use_id"), payload_text(payload, "transcript_path")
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
                match item_entries(event.item, Thread(""), call, None):
                    case [asked, result] if asked.origin == "agent":
                        return ToolFailure(asked.tool_name or "", result.text, asked.text)
    return None
