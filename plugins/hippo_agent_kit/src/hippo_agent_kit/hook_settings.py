"""Installs hippo's hooks in an agent's JSON settings."""

import json
import shlex
from collections.abc import Mapping, Sequence
from pathlib import PureWindowsPath
from typing import Any

from hippo_agent_kit.hooks import Hooks
from hippo_agent_kit.json_text import Json
from hippo_agent_kit.json_values import as_object, text_at
from hippo_agent_kit.settings_file import Changes, SettingsFile
from hippo_core.errors import HippoError
from hippo_core.sources import HookEvent


class HookSettings(Hooks):
    """All of `AgentHooks`, for agents whose settings have this shape:

    `{"hooks": {EVENT: [{"hooks": [{"type": "command", "command": "..."}]}]}}`

    A subclass sets `events` and `timeout`, and has `typed_text` and `failure_in`.
    """

    timeout: int
    """In the agent's own unit."""
    end_timeout: int | None = None
    """Where the agent allows the end hook less than `timeout`."""
    matchers: Mapping[HookEvent, str] = {}
    """For an event that only some tools need: a pattern of their names."""
    advice = ""
    format = Json(append=True)

    def install(self, commands: Mapping[HookEvent, Sequence[str]]) -> bool:
        """Leave hippo with one entry for each of these events and none for any other."""
        file = SettingsFile(self.location, self.format)
        changes: Changes = {}
        for event, name in self.events.items():
            keys, groups = ("hooks", name), _groups(file, name)
            merged = self._merged(groups, event, _shell_command(commands.get(event, ())))
            if merged == groups:
                continue
            changes[keys] = merged or None
            changed = self.format.change(file.text, keys, changes[keys])
            if self.format.comments_in(changed) != self.format.comments_in(file.text):
                raise HippoError(
                    f'{file.path} has a comment inside "{name}", which hippo must rewrite; '
                    "move it out"
                )
        return file.change(changes)

    def uninstall(self) -> bool:
        return self.install({})

    def installed(self) -> Mapping[HookEvent, str]:
        file = SettingsFile(self.location, self.format)
        found: dict[HookEvent, str] = {}
        for event, name in self.events.items():
            for group in _groups(file, name):
                for entry in _own_entries(group, event):
                    found.setdefault(event, entry["command"])
        return found

    def render(self, event: HookEvent, text: str) -> str:
        # Agents refuse context from the end hook, and Codex refuses any further key.
        if event == "session-end" or event not in self.events or not text:
            return ""
        output = {"hookEventName": self.events[event], "additionalContext": text}
        return json.dumps({"hookSpecificOutput": output})

    def _merged(self, groups: list[Any], event: HookEvent, command: str) -> list[Any]:
        """The groups with `command` as hippo's one entry, or without any if it is empty."""
        merged = []
        for group in groups:
            if not (own := _own_entries(group, event)):
                merged.append(group)
                continue
            entries = []
            for entry in group["hooks"]:
                if entry not in own:
                    entries.append(entry)
                elif command:
                    # Agents may tie their trust in a hook to its place in the list.
                    entries.append({**entry, "command": command})
                    command = ""
            if entries:
                merged.append({**group, "hooks": entries})
        if command:
            entry = {"type": "command", "command": command, "timeout": self.timeout}
            if event == "session-end" and self.end_timeout:
                entry["timeout"] = self.end_timeout
            matcher = {"matcher": self.matchers[event]} if event in self.matchers else {}
            merged.append({**matcher, "hooks": [entry]})
        return merged


def _groups(file: SettingsFile, name: str) -> list[Any]:
    groups = file.get(("hooks", name), [])
    if not isinstance(groups, list):
        raise HippoError(f"{file.path}: hooks.{name} must be a list; correct it")
    return groups


def _own_entries(group: Any, event: HookEvent) -> list[Any]:
    entries = as_object(group).get("hooks")
    if not isinstance(entries, list):
        return []
    return [entry for entry in entries if _runs_hippo_hook(text_at(entry, "command"), event)]


def _shell_command(argv: Sequence[str]) -> str:
    """Agents run hooks through bash, on Windows too."""
    return shlex.join(w.replace("\\", "/") if PureWindowsPath(w).drive else w for w in argv)


def _runs_hippo_hook(command: str, event: HookEvent) -> bool:
    """Whether this is hippo's hook, wherever hippo was installed, and not a script around it."""
    try:
        words = shlex.split(command)
    except ValueError:
        return False
    if words[-2:-1] == ["--agent"]:
        del words[-2:]
    if words[-2:] != ["hook", event]:
        return False
    match words[:-2]:
        case [program]:
            return PureWindowsPath(program).stem == "hippo"
        case [_, *flags, "-m", module]:
            return module.startswith("hippo_") and all(flag.startswith("-") for flag in flags)
    return False
