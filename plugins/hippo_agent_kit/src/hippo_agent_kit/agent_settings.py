"""For session sources: changing an agent's JSON settings without harming what else they hold."""

import json
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from attrs import frozen

from hippo_agent_kit.json_text import Json
from hippo_core.errors import HippoError
from hippo_core.files import read_within, write_atomic
from hippo_core.sources import HookEvent

# Some agents keep prompt history in their settings.
_MAX_MEBIBYTES = 256
_BOM = "\ufeff"
_PUNCTUATION = re.compile(r"[\s,:]*")


def read_settings(path: Path, *, comments: bool = False) -> dict[str, Any]:
    """The file's object; a missing or blank file is an empty one. Raises `HippoError`."""
    return _parse(path, read_text(path), comments)


def edit_settings(
    path: Path, change: Callable[[dict[str, Any]], object], *, comments: bool = False
) -> bool:
    """Have `change` alter the settings in place, and return whether it did.

    The old bytes go to `<name>.hippo-backup` first. Values that did not change keep their exact
    text, and a linked file stays linked. Raises `HippoError` and leaves the file alone.
    """
    text = read_text(path)
    old, settings = _parse(path, text, comments), _parse(path, text, comments)
    change(settings)
    if settings == old:
        return False
    has_comments = Json(comments).comments_in(text)
    new = _around_comments(path, text, old, settings) if has_comments else _rewrite(text, settings)
    replace_text(path, text, new)
    return True


def replace_text(path: Path, old: str, new: str) -> None:
    """Back up `old`, which `read_text` gave, and write `new`. For settings in any format."""
    try:
        if old:
            backup = path.with_name(f"{path.name}.hippo-backup")
            write_atomic(backup, old.encode(), mode=0o600)
        write_atomic(path.resolve(), new.encode(errors="backslashreplace"))
    except OSError as error:
        raise HippoError(f"cannot write {path} ({error.strerror}); make it writable") from None


def payload_text(payload: Mapping[str, Any], key: str) -> str:
    """A field of a hook's payload, or "" if it is missing or not a string."""
    value = payload.get(key)
    return value if isinstance(value, str) else ""


@frozen
class HookSettings:
    """All of `AgentHooks` but `parse`, for agents whose settings have this shape:

    `{"hooks": {EVENT: [{"hooks": [{"type": "command", "command": "..."}]}]}}`
    """

    location: Path
    events: Mapping[HookEvent, str]
    """The agent's name for each event that it has."""
    timeout: int
    """In the agent's own unit."""
    advice: str = ""
    end_timeout: int | None = None
    """Where the agent allows the end hook less than `timeout`."""
    comments: bool = False
    """Whether the agent allows comments in the file."""

    def install(self, commands: Mapping[HookEvent, Sequence[str]]) -> bool:
        """Leave hippo with one entry for each of these events and none for any other."""
        return edit_settings(
            self.location, lambda settings: self._merge(settings, commands), comments=self.comments
        )

    def uninstall(self) -> bool:
        return self.install({})

    def installed(self) -> Mapping[HookEvent, str]:
        settings = read_settings(self.location, comments=self.comments)
        found = {event: self._own_entries(settings, event) for event in self.events}
        return {event: own[0][1]["command"] for event, own in found.items() if own}

    def render(self, event: HookEvent, text: str) -> str:
        # Agents refuse context from the end hook, and Codex refuses any further key.
        if event == "session-end" or event not in self.events or not text:
            return ""
        output = {"hookEventName": self.events[event], "additionalContext": text}
        return json.dumps({"hookSpecificOutput": output})

    def _merge(self, settings: dict[str, Any], commands: Mapping[HookEvent, Sequence[str]]) -> None:
        for event, name in self.events.items():
            own = self._own_entries(settings, event)
            if event in commands:
                command = _shell_command(commands[event])
                if own:
                    # Agents may tie their trust in a hook to its place in the list.
                    own.pop(0)[1]["command"] = command
                else:
                    timeout = (event == "session-end" and self.end_timeout) or self.timeout
                    entry = {"type": "command", "command": command, "timeout": timeout}
                    settings.setdefault("hooks", {}).setdefault(name, []).append({"hooks": [entry]})
            for group, entry in own:
                _remove(settings, name, group, entry)

    def _own_entries(self, settings: dict[str, Any], event: HookEvent) -> list[tuple[Any, Any]]:
        """hippo's entries for the event, each after the group that holds it."""
        name = self.events[event]
        hooks = settings.get("hooks", {})
        groups = hooks.get(name, []) if isinstance(hooks, dict) else None
        if not isinstance(groups, list):
            raise HippoError(
                f'{self.location}: "hooks" must be an object and its "{name}" a list; correct it'
            )
        return [
            (group, entry)
            for group in groups
            if isinstance(group, dict) and isinstance(group.get("hooks"), list)
            for entry in group["hooks"]
            if isinstance(entry, dict) and _runs_hippo_hook(str(entry.get("command")), event)
        ]


def _remove(settings: dict[str, Any], name: str, group: Any, entry: Any) -> None:
    """Take out the entry, and each container that this leaves empty."""
    hooks = settings["hooks"]
    group["hooks"] = [other for other in group["hooks"] if other is not entry]
    if not group["hooks"]:
        hooks[name] = [other for other in hooks[name] if other is not group]
    if not hooks[name]:
        del hooks[name]
    if not hooks:
        del settings["hooks"]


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


def read_text(path: Path) -> str:
    try:
        return read_within(path, _MAX_MEBIBYTES).decode()
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise HippoError(f"{path} is not UTF-8; save it as UTF-8 and try again") from None
    except OSError as error:
        raise HippoError(f"cannot read {path} ({error.strerror}); make it readable") from None


def _parse(path: Path, text: str, comments: bool) -> dict[str, Any]:
    body = text.removeprefix(_BOM)
    try:
        settings = Json(comments).parse(body)
    except (ValueError, RecursionError) as error:
        raise HippoError(f"{path} is not valid JSON ({error}); correct it and try again") from None
    if not isinstance(settings, dict):
        raise HippoError(f"{path} does not hold a JSON object; correct it and try again")
    return settings


def _around_comments(path: Path, text: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    """Write the entries that differ, each of which is in an object at the top level."""
    editor, changed = Json(comments=True), text
    for section in old | new:
        before, after = old.get(section, {}), new.get(section, {})
        for key in before | after if before != after else ():
            if key not in after:
                changed = editor.remove(changed, section, key)
            elif before.get(key) != after[key]:
                changed = editor.put(changed, section, key, after[key])
            if editor.comments_in(changed) != editor.comments_in(text):
                raise HippoError(
                    f'{path} has a comment inside "{key}", which hippo must rewrite; move it out'
                )
    return changed


def _rewrite(text: str, settings: dict[str, Any]) -> str:
    old = text.removeprefix(_BOM).strip()
    before, _, after = text.partition(old) if old else (text.strip(), "", "\n")
    indented = re.search(r'\n([ \t]+)"', old)
    indent = indented[1] if indented else "  "
    return before + _render(settings, old, "\r\n" if "\r\n" in text else "\n", indent) + after


def _render(value: Any, old: str, margin: str, indent: str) -> str:
    """`value` as JSON, reusing the text of every part that `old` already has."""
    if old and json.loads(old) == value:
        return old
    if not value or not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    inner = margin + indent
    if isinstance(value, dict):
        parts = _parts(old) if old.startswith("{") else []
        members = dict(zip(map(json.loads, parts[::2]), parts[1::2], strict=True))
        lines = [
            f"{json.dumps(key, ensure_ascii=False)}: "
            + _render(item, members.get(key, ""), inner, indent)
            for key, item in value.items()
        ]
        return "{" + inner + f",{inner}".join(lines) + margin + "}"
    parts = _parts(old) if old.startswith("[") else []
    lines = [
        _render(item, next((p for p in parts if json.loads(p) == item), ""), inner, indent)
        for item in value
    ]
    return "[" + inner + f",{inner}".join(lines) + margin + "]"


def _parts(container: str) -> list[str]:
    """The text of each item of a valid JSON array, or of each key and value of an object."""
    parts, end = [], 1
    while (gap := _PUNCTUATION.match(container, end)) and gap.end() < len(container) - 1:
        _, end = json.JSONDecoder().raw_decode(container, gap.end())
        parts.append(container[gap.end() : end])
    return parts
