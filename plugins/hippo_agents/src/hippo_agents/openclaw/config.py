"""Switches the plugin on and off in openclaw.json, which is JSON5 and the user's."""

import json
import os
import shlex
import shutil
from pathlib import Path
from typing import Any

from hippo_agent_kit.agent_settings import edit_settings, read_settings, read_text
from hippo_core.errors import HippoError
from hippo_core.files import write_atomic
from hippo_core.redaction import redact
from hippo_core.text import one_line

PLUGIN_ID = "hippo-memory"

_ENTRY = ("plugins", "entries", PLUGIN_ID)
_ALLOW = ("plugins", "allow")
# Without the second, OpenClaw silently skips the hook that adds context.
_SWITCHES = ((*_ENTRY, "enabled"), (*_ENTRY, "hooks", "allowConversationAccess"))
_PROGRAM_SECONDS = 120

Changes = dict[tuple[str, ...], Any]
"""The new value at each path. None removes it."""


class Config:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._settings, self.is_plain_json = read_settings(path), True
        except HippoError:
            self._settings, self.is_plain_json = _read_json5(path), False

    def to_enable(self) -> Changes:
        changes: Changes = {path: True for path in _SWITCHES if self._get(path) is not True}
        # An empty list allows every plugin, so starting one would shut the others out.
        if (allowed := self._allowed()) and PLUGIN_ID not in allowed:
            changes[_ALLOW] = [*allowed, PLUGIN_ID]
        return changes

    def to_remove(self) -> Changes:
        changes: Changes = {} if self._get(_ENTRY) is None else {_ENTRY: None}
        # Emptying the list would let every plugin in.
        others = [name for name in self._allowed() if name != PLUGIN_ID]
        if others and PLUGIN_ID in self._allowed():
            changes[_ALLOW] = others
        return changes

    def apply(self, changes: Changes) -> bool:
        """Returns False if there are none, or if they need `openclaw` and it is missing."""
        if not changes:
            return False
        if self.is_plain_json:
            return edit_settings(self.path, lambda settings: _change(settings, changes))
        if program := shutil.which("openclaw"):
            self._patch(program, changes)
        return bool(program)

    def _patch(self, program: str, changes: Changes) -> None:
        import subprocess

        backup = self.path.with_name(f"{self.path.name}.hippo-backup")
        write_atomic(backup, self.path.read_bytes(), mode=0o600)
        patch: dict[str, Any] = {}
        for path, value in changes.items():
            _parent(patch, path)[path[-1]] = value
        try:
            ran = subprocess.run(
                [program, "config", "patch", "--stdin"],
                input=json.dumps(patch).encode(),
                capture_output=True,
                env={**os.environ, "OPENCLAW_CONFIG_PATH": str(self.path)},
                timeout=_PROGRAM_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            said = str(error)
        else:
            if not ran.returncode:
                return
            said = (ran.stderr or ran.stdout).decode(errors="replace")
        raise HippoError(
            f"openclaw did not change {self.path} ({one_line(redact(said), 300)}); "
            f"mend that, then run: {as_commands(changes)}"
        )

    def _allowed(self) -> list[Any]:
        allowed = self._get(_ALLOW) or []
        if not isinstance(allowed, list):
            raise HippoError(f"{self.path}: plugins.allow must be a list; correct it")
        return allowed

    def _get(self, path: tuple[str, ...]) -> Any:
        value: Any = self._settings
        for depth, key in enumerate(path):
            if not isinstance(value, dict):
                place = ".".join(path[:depth])
                raise HippoError(f"{self.path}: {place} must be an object; correct it")
            if key not in value:
                return None
            value = value[key]
        return value


def as_commands(changes: Changes) -> str:
    """What a person can run to make the changes."""
    return " && ".join(
        f"openclaw config unset {'.'.join(path)}"
        if value is None
        else f"openclaw config set {'.'.join(path)} {shlex.quote(json.dumps(value))}"
        for path, value in changes.items()
    )


def _read_json5(path: Path) -> dict[str, Any]:
    import json5

    try:
        settings = json5.loads(read_text(path).removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise HippoError(f"{path} is not valid JSON5 ({error}); correct it and try again") from None
    if not isinstance(settings, dict):
        raise HippoError(f"{path} does not hold an object; correct it and try again")
    return settings


def _change(settings: dict[str, Any], changes: Changes) -> None:
    for path, value in changes.items():
        if value is not None:
            _parent(settings, path)[path[-1]] = value
            continue
        for depth in range(len(path), 0, -1):
            parent = _parent(settings, path[:depth])
            del parent[path[depth - 1]]
            if parent:
                break


def _parent(settings: dict[str, Any], path: tuple[str, ...]) -> dict[str, Any]:
    for key in path[:-1]:
        settings = settings.setdefault(key, {})
    return settings
