"""Claude Code's hooks: where they are set and what they are told."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hippo_agent_kit.hook_settings import HookSettings
from hippo_agent_kit.json_values import as_object, text_at
from hippo_agent_kit.settings_file import SettingsFile
from hippo_claude.harness import accepted_plan, typed_text
from hippo_core.sources import HookEvent, Loads, ToolFailure


class ClaudeHooks(HookSettings):
    loads = Loads(
        ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules"), ("AGENTS.md",)
    )
    events: Mapping[HookEvent, str] = {
        "session-start": "SessionStart",
        "prompt": "UserPromptSubmit",
        "file-touch": "PostToolUse",
        "tool-failure": "PostToolUseFailure",
        "session-end": "SessionEnd",
    }
    touch_events = ("file-touch", "tool-failure")
    matchers: Mapping[HookEvent, str] = {
        "file-touch": "Read|Edit|MultiEdit|Write|NotebookEdit|Bash"
    }
    # Left unset, a prompt would wait 30 seconds for its hook and the end hook would get only 1.5.
    timeout = 10
    sub_agent_prefix = "agent-"

    def is_caller(self, payload: Mapping[str, Any]) -> bool:
        """Cursor, VS Code and Copilot CLI run these hooks too."""
        return Path(text_at(payload, "transcript_path")).is_relative_to(self.location.parent)

    def typed_text(self, text: str) -> str | None:
        plan = accepted_plan(text)
        return plan.feedback if plan else typed_text(text)

    def plan_in(self, payload: Mapping[str, Any]) -> str | None:
        plan = accepted_plan(text_at(payload, "prompt"))
        return plan.text if plan else None

    def plugin(self) -> str | None:
        """hippo's Claude Code plugin, if it is enabled. It runs the hooks that settings lack."""
        listed = as_object(SettingsFile(self.location, self.format).get(("enabledPlugins",)))
        return next((name for name in listed if name.startswith("hippo@") and listed[name]), None)

    def obstacle(self, folder: Path) -> str | None:
        if not self.installed() and self.plugin() and not _plugin_finds_hippo():
            return "its plugin finds no `hippo` on PATH or in ~/.local/bin; run `hippo setup`"
        project = folder / ".claude"
        return self.disabled_in(
            [project / "settings.local.json", project / "settings.json", self.location]
        )

    def failure_in(self, payload: Mapping[str, Any]) -> ToolFailure | None:
        from hippo_claude.file_tools import TOOLS

        tool, error = text_at(payload, "tool_name"), text_at(payload, "error")
        if not (tool and error) or payload.get("is_interrupt"):
            return None
        return ToolFailure(tool, error, TOOLS.text(as_object(payload.get("tool_input"))))


def _plugin_finds_hippo() -> bool:
    folders = [*os.get_exec_path(), os.path.expanduser("~/.local/bin")]
    return any(os.access(Path(folder, "hippo"), os.X_OK) for folder in folders)
