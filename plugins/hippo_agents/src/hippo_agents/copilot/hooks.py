"""Copilot CLI's hooks: where they are set and what they are told.

There is none for `preToolUse`: if that hook fails, as it would once hippo is deleted, Copilot
denies the call.
"""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import evolve

from hippo_agent_kit.hook_settings import HookSettings
from hippo_agent_kit.json_values import text_at
from hippo_agent_kit.settings_file import SettingsFile
from hippo_agents.copilot.harness import (
    EVENTS,
    ID_PREFIX,
    SESSIONS,
    command_failed,
    typed_text,
    was_stopped,
)
from hippo_core.sources import HookCall, HookEvent, Loads, ToolFailure, Transcript

# What Copilot calls its tools when it runs a hook that was written for Claude Code.
_OWN_NAMES = {"Bash": "bash", "Read": "view", "Edit": "edit", "Write": "create"}


class _HookFile(HookSettings):
    timeout = 10
    timeout_key = "timeoutSec"
    grouped = False
    only_hooks = True
    header: Mapping[str, Any] = {"version": 1}

    def failure_in(self, payload: Mapping[str, Any]) -> ToolFailure | None:
        tool, error = text_at(payload, "tool_name"), text_at(payload, "error")
        tool = _OWN_NAMES.get(tool, tool)
        output = text_at(payload.get("toolResult"), "textResultForLlm")
        output = output or text_at(payload.get("tool_result"), "text_result_for_llm")
        if was_stopped(error) or not (error or command_failed(tool, output)):
            return None
        from hippo_agents.copilot.calls import TOOLS

        return ToolFailure(tool, error or output, TOOLS.text(payload.get("tool_input")))


class _ErrorHook(_HookFile):
    """A tool's error has an event of its own, while a command that fails counts as a success."""

    events: Mapping[HookEvent, str] = {"tool-failure": "postToolUseFailure"}


class CopilotHooks(_HookFile):
    loads = Loads(
        (
            *(".github/copilot-instructions.md", ".github/instructions"),
            *("AGENTS.md", "CLAUDE.md", ".claude/rules", "GEMINI.md"),
        )
    )
    # No sessionStart: it runs at the same time as the first prompt's hook, so neither could know
    # what the other gave, and its context is gone after a resume.
    events: Mapping[HookEvent, str] = {
        "prompt": "userPromptSubmitted",
        "tool-failure": "postToolUse",
        "session-end": "sessionEnd",
    }
    touch_events = ("tool-failure",)
    needs_opening = True
    id_prefix = ID_PREFIX
    typed_text = staticmethod(typed_text)

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "hooks/hippo.json")
        self._folder, self._errors = folder, _ErrorHook(self.location)

    @property
    def present(self) -> bool:
        return self._folder.is_dir()

    @property
    def outdated(self) -> bool:
        return self.installed().get("tool-failure") != self._errors.installed().get("tool-failure")

    def install(self, commands: Mapping[HookEvent, Sequence[str]]) -> bool:
        is_new = not self.location.exists()
        changed = [super().install(commands), self._errors.install(commands)]
        if is_new:
            SettingsFile(self.location, self.format).backup.unlink(missing_ok=True)
        return any(changed)

    def uninstall(self) -> bool:
        if changed := any([super().uninstall(), self._errors.uninstall()]):
            with suppress(OSError):  # It holds other hooks.
                self.location.parent.rmdir()
        return changed

    def obstacle(self, folder: Path) -> str | None:
        return self.disabled_in([self.location]) or self.disabled_in(
            [self._folder / "settings.json"]
        )

    def is_caller(self, payload: Mapping[str, Any]) -> bool:
        """It runs Claude Code's hooks from a plugin or a project, and VS Code runs its own.

        The variable alone would not do: an agent that Copilot starts inherits it.
        """
        if type(payload.get("timestamp")) is int:
            return "sessionId" in payload
        is_alike = "timestamp" in payload and not payload.get("transcript_path")
        return is_alike and "COPILOT_CLI" in os.environ

    def transcript_of(self, payload: Mapping[str, Any]) -> Transcript | None:
        events = self._folder / SESSIONS / Path(text_at(payload, "session_id")).name / EVENTS
        return Transcript(events, "") if os.path.isfile(events) else None

    def parse(self, event: HookEvent, payload: Mapping[str, Any]) -> HookCall | None:
        if not (call := super().parse(event, payload)):
            return None
        parent = text_at(payload, "parentAgentId") or text_at(payload, "parent_agent_id")
        # Older versions name no parent, and give a sub-agent the id of its call, as in `toolu_1`.
        if parent or "_" in call.session:
            return evolve(call, parent=ID_PREFIX + parent if parent else None, prompt=None)
        return call

    def render(self, event: HookEvent, text: str) -> str:
        """Copilot drops Claude Code's form, even from a hook in Claude Code's settings."""
        return json.dumps({"additionalContext": text}) if text and event != "session-end" else ""
