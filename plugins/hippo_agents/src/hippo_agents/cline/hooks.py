"""The hooks of Cline's CLI. Only those around a call can add context, so a prompt's context comes
with the first call that the model makes for it."""

import json
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from attrs import evolve

from hippo_agent_kit.json_values import as_object, parse_json, text_at, time_of
from hippo_agent_kit.settings_file import read_file
from hippo_agents.cline.programs import HookPrograms
from hippo_agents.cline.stores import ID_PREFIX, MESSAGES, sessions_folder
from hippo_core.payloads import in_usual_names
from hippo_core.sources import HookCall, HookEvent, Loads, ToolFailure, Transcript


class ClineHooks(HookPrograms):
    events: Mapping[HookEvent, str] = {
        "prompt": "PreToolUse",
        "tool-failure": "PostToolUse",
        "session-end": "TaskComplete",
    }
    touch_events = ("tool-failure",)
    needs_opening = True
    loads = Loads(("AGENTS.md", ".clinerules", ".cline/rules"))
    id_prefix = sub_agent_prefix = ID_PREFIX

    def parse(self, event: HookEvent, payload: Mapping[str, Any]) -> HookCall | None:
        call = super().parse(event, payload)
        if call and call.parent:
            session = f"{call.parent}__{call.session.removeprefix(ID_PREFIX)}"
            return None if event in ("prompt", "session-end") else evolve(call, session=session)
        return self._with_prompt(call, payload) if call and event == "prompt" else call

    def render(self, event: HookEvent, text: str) -> str:
        return json.dumps({"contextModification": text}) if text and event != "session-end" else ""

    def failure_in(self, payload: Mapping[str, Any]) -> ToolFailure | None:
        from hippo_agents.cline.tools import TOOLS, calls_in, outcomes_in

        result = as_object(payload.get("tool_result"))
        tool = text_at(result, "name")
        outcomes = outcomes_in(result.get("output"), is_error=bool(result.get("error")))
        for call, outcome in zip(calls_in(tool, result.get("input")), outcomes, strict=False):
            if outcome.failed:
                return ToolFailure(tool, outcome.text, TOOLS.text(call))
        return None

    def transcript_of(self, payload: Mapping[str, Any]) -> Transcript | None:
        id = text_at(in_usual_names(payload), "session_id")
        path = sessions_folder() / id / (id + MESSAGES)
        return Transcript(path, "") if Path(id).name == id and path.is_file() else None

    def _with_prompt(self, call: HookCall, payload: Mapping[str, Any]) -> HookCall | None:
        """No hook is told the prompt, but Cline has saved it and the call by now."""
        from hippo_agents.cline.reader import SessionReader

        if not (transcript := self.transcript_of(payload)):
            return None
        reader = SessionReader(transcript)
        reader.read(None)
        if not reader.runs or reader.runs[-1].call_id != text_at(payload.get("tool_call"), "id"):
            return None
        *earlier, run = reader.runs
        return evolve(
            call,
            prompt=run.prompt.text if run.prompt.origin == "human" else None,
            plan=run.prompt.text if run.prompt.approved_plan else None,
            compacted=_was_compacted(transcript.path, earlier[-1].called_at if earlier else None),
        )


def _was_compacted(messages: Path, since: datetime | None) -> bool:
    """Cline never runs `PreCompact`, but keeps the latest summary in a file of its own."""
    summary = messages.with_name(messages.name.removesuffix(MESSAGES) + ".compaction.json")
    at = time_of(text_at(parse_json(read_file(summary)), "updated_at"))
    return bool(at and (not since or at > since))
