"""Installs hippo's hooks in an agent's JSON settings."""

import json
import shlex
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

from hippo_agent_kit.hooks import Hooks
from hippo_agent_kit.json_text import Json
from hippo_agent_kit.json_values import list_at, text_at
from hippo_agent_kit.settings_file import Changes, SettingsFile
from hippo_core.errors import HippoError
from hippo_core.sources import HookEvent


class HookSettings(Hooks):
    """All of `AgentHooks`, for agents whose settings have this shape:

    `{"hooks": {EVENT: [{"hooks": [{"type": "command", "command": "..."}]}]}}`

    A subclass sets `events` and `timeout`, and has `typed_text` and `failure_in`. If each event
    lists its entries with no group around them, it sets `grouped = False`.
    """

    timeout: int
    """In the agent's own unit."""
    end_timeout: int | None = None
    """Where the agent allows the end hook less than `timeout`."""
    matchers: Mapping[HookEvent, str] = {}
    """For an event that only some tools need: a pattern of their names."""
    grouped = True
    command_key = "command"
    timeout_key = "timeout"
    header: Mapping[str, Any] = {}
    """What the file must hold beside its hooks, such as a version."""
    only_hooks = False
    """The file is for hooks alone, so it goes with the last of them."""
    advice = ""
    format = Json(append=True)

    def install(self, commands: Mapping[HookEvent, Sequence[str]]) -> bool:
        """Leave hippo with one entry for each of these events and none for any other."""
        file = SettingsFile(self.location, self.format)
        changes: Changes = {}
        for event, name in self.events.items():
            keys, groups = ("hooks", name), self._groups(file, name)
            merged = self._merged(groups, event, shell_command(commands.get(event, ())))
            if merged == groups:
                continue
            changes[keys] = (merged if self.grouped else [*map(_ungrouped, merged)]) or None
            changed = self.format.change(file.text, keys, changes[keys])
            if self.format.comments_in(changed) != self.format.comments_in(file.text):
                raise HippoError(
                    f'{file.path} has a comment inside "{name}", which hippo must rewrite; '
                    "move it out"
                )
        if commands:
            changes = {(key,): file.get((key,), self.header[key]) for key in self.header} | changes
        return file.change(changes)

    def uninstall(self) -> bool:
        changed = HookSettings.install(self, {})
        if changed and self.only_hooks:
            SettingsFile(self.location, self.format).remove_if_bare(self.header)
        return changed

    def installed(self) -> Mapping[HookEvent, str]:
        file = SettingsFile(self.location, self.format)
        found: dict[HookEvent, str] = {}
        for event, name in self.events.items():
            for group in self._groups(file, name):
                for entry in self._own_entries(group, event):
                    found.setdefault(event, entry[self.command_key])
        return found

    def render(self, event: HookEvent, text: str) -> str:
        # Agents refuse context from the end hook, and Codex refuses any further key.
        if event == "session-end" or event not in self.events or not text:
            return ""
        output = {"hookEventName": self.events[event], "additionalContext": text}
        return json.dumps({"hookSpecificOutput": output})

    def disabled_in(self, files: Iterable[Path]) -> str | None:
        """An `obstacle` from `disableAllHooks`. The first of the files to set that decides."""
        for path in files:
            # Agents too pass over settings that they cannot read.
            with suppress(HippoError):
                disabled = SettingsFile(path, Json(comments=True)).get(("disableAllHooks",))
                if isinstance(disabled, bool):
                    return f"{path} sets disableAllHooks; remove that" if disabled else None
        return None

    def _merged(self, groups: list[Any], event: HookEvent, command: str) -> list[Any]:
        """The groups with `command` as hippo's one entry, or without any if it is empty."""
        merged = []
        for group in groups:
            if not (own := self._own_entries(group, event)):
                merged.append(group)
                continue
            entries = []
            for entry in group["hooks"]:
                if entry not in own:
                    entries.append(entry)
                elif command:
                    # Agents may tie their trust in a hook to its place in the list.
                    entries.append({**entry, self.command_key: command})
                    command = ""
            if entries:
                merged.append({**group, "hooks": entries})
        if command:
            timeout = (event == "session-end" and self.end_timeout) or self.timeout
            entry = {"type": "command", self.command_key: command, self.timeout_key: timeout}
            matcher = {"matcher": self.matchers[event]} if event in self.matchers else {}
            merged.append({**matcher, "hooks": [entry]})
        return merged

    def _groups(self, file: SettingsFile, name: str) -> list[Any]:
        listed = file.get(("hooks", name), [])
        if not isinstance(listed, list):
            raise HippoError(f"{file.path}: hooks.{name} must be a list; correct it")
        return listed if self.grouped else [{"hooks": [entry]} for entry in listed]

    def _own_entries(self, group: Any, event: HookEvent) -> list[Any]:
        entries = list_at(group, "hooks")
        return [e for e in entries if runs_hippo_hook(text_at(e, self.command_key), event)]


def _ungrouped(group: dict[str, Any]) -> Any:
    [entry] = group["hooks"]
    return {**entry, "matcher": group["matcher"]} if "matcher" in group else entry


def shell_command(argv: Sequence[str]) -> str:
    """Agents run hooks through bash, on Windows too."""
    return shlex.join(w.replace("\\", "/") if PureWindowsPath(w).drive else w for w in argv)


def runs_hippo_hook(command: str, event: HookEvent) -> bool:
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
