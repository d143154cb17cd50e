"""VS Code's hooks: where they are set and what they are told.

The places that VS Code looks in by itself are Claude Code's and Copilot CLI's. So hippo's hooks
have a file of their own, which a setting names.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from hippo_agent_kit.folders import vscode_folders
from hippo_agent_kit.hook_settings import HookSettings
from hippo_agent_kit.json_text import Json
from hippo_agent_kit.json_values import as_object, text_at
from hippo_agent_kit.settings_file import SettingsFile, read_file
from hippo_agents.vscode.harness import ID_PREFIX, has_failed, tool_name, typed_text
from hippo_agents.vscode.source import chatting_folders
from hippo_core.errors import HippoError
from hippo_core.sources import HookEvent, Loads, ToolFailure, Transcript

_FILE = "~/.vscode/hippo-hooks.json"  # The setting takes no absolute path.
_LISTED = ("chat.hookFilesLocations", _FILE)
_SETTINGS = Json(comments=True, trailing_commas=True)


class VsCodeHooks(HookSettings):
    loads = Loads(
        (
            *(".github/copilot-instructions.md", ".github/instructions", "AGENTS.md"),
            *("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules"),
        )
    )
    # A chat has no end. `Stop` follows each answer.
    events: Mapping[HookEvent, str] = {
        "session-start": "SessionStart",
        "prompt": "UserPromptSubmit",
        "tool-failure": "PostToolUse",
        "session-end": "Stop",
    }
    touch_events = ("tool-failure",)
    timeout = 10
    grouped = False
    only_hooks = True
    id_prefix = ID_PREFIX
    typed_text = staticmethod(typed_text)

    def __init__(self) -> None:
        super().__init__(Path(_FILE).expanduser())

    @property
    def present(self) -> bool:
        return bool(chatting_folders()) or self.location.exists()

    @property
    def outdated(self) -> bool:
        """Whether a build or profile has come that does not list the file."""
        return not all(map(_lists_hooks, _settings_in(chatting_folders())))

    def install(self, commands: Mapping[HookEvent, Sequence[str]]) -> bool:
        wanting = _settings_in(chatting_folders() or vscode_folders()[:1])
        files = [SettingsFile(path, _SETTINGS) for path in wanting]
        changed = [super().install(commands)]
        # A person who has switched the file off keeps it so.
        changed += [file.change({_LISTED: file.get(_LISTED, True)}) for file in files]
        return any(changed)

    def uninstall(self) -> bool:
        changed = [super().uninstall()]
        if SettingsFile(self.location, self.format).values:
            return any(changed)  # The person has put hooks of their own there.
        for path in filter(_lists_hooks, _settings_in(vscode_folders())):
            changed.append(SettingsFile(path, _SETTINGS).change({_LISTED: None}))
        return any(changed)

    def obstacle(self, folder: Path) -> str | None:
        for path in (folder / ".vscode/settings.json", *_settings_in(chatting_folders())):
            with suppress(HippoError):
                file = SettingsFile(path, _SETTINGS)
                for keys in (("chat.useHooks",), _LISTED):
                    if file.get(keys) is False:
                        return f"{path} sets {keys[-1]} to false; remove that"
        return None

    def is_caller(self, payload: Mapping[str, Any]) -> bool:
        """It also runs Copilot CLI's hooks, and Claude Code's if a setting says so."""
        if log := text_at(payload, "transcript_path"):
            return Path(log).parent.parent.name.lower() == "github.copilot-chat"
        # Claude Code and Cursor send no time. Copilot CLI does, and marks its hooks' environment.
        is_timed = bool(text_at(payload, "timestamp") and text_at(payload, "hook_event_name"))
        return is_timed and "COPILOT_CLI" not in os.environ

    def transcript_of(self, payload: Mapping[str, Any]) -> Transcript | None:
        """The payload names Copilot's log for hooks, which is in the same workspace's storage."""
        log = Path(text_at(payload, "transcript_path"))
        chat = log.parent.parent.parent / "chatSessions" / log.name
        return Transcript(chat, "") if log.name and chat.is_file() else None

    def failure_in(self, payload: Mapping[str, Any]) -> ToolFailure | None:
        tool, output = tool_name(text_at(payload, "tool_name")), text_at(payload, "tool_response")
        if not has_failed(tool, output):
            return None
        from hippo_agents.vscode.calls import TOOLS

        return ToolFailure(tool, output, TOOLS.text(as_object(payload.get("tool_input"))))


def _settings_in(users: Iterable[Path]) -> Iterator[Path]:
    """Also of each profile that has its own. A remote window's server keeps them elsewhere."""
    for user in users:
        is_server = user.parent.name == "data"
        yield (user.parent / "Machine" if is_server else user) / "settings.json"
        yield from sorted(user.glob("profiles/*/settings.json"))


def _lists_hooks(settings: Path) -> bool:
    """Without parsing, so that damaged settings which hippo never changed stop nothing."""
    return f'"{_FILE}"'.encode() in read_file(settings)
