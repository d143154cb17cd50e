"""Switches the plugin on and off in openclaw.json, which is JSON5 and the user's."""

import json
import os
import shlex
import shutil
from pathlib import Path
from typing import Any

from hippo_agent_kit.json_text import Json
from hippo_agent_kit.settings_file import Changes, SettingsFile
from hippo_core.errors import HippoError
from hippo_core.redaction import redact
from hippo_core.text import one_line

PLUGIN_ID = "hippo-memory"

_ENTRY = ("plugins", "entries", PLUGIN_ID)
_ALLOW = ("plugins", "allow")
# Without the second, OpenClaw silently skips the hook that adds context.
_SWITCHES = ((*_ENTRY, "enabled"), (*_ENTRY, "hooks", "allowConversationAccess"))
_PROGRAM_SECONDS = 120


class _Json5(Json):
    """Only for reading: hippo leaves changing such a file to `openclaw`."""

    name = "JSON5"

    def parse(self, text: str) -> Any:
        import json5

        return json5.loads(text)


class Config:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._file, self.is_plain_json = SettingsFile(path, Json(append=True)), True
        except HippoError:
            self._file, self.is_plain_json = SettingsFile(path, _Json5()), False

    def to_enable(self) -> Changes:
        changes: Changes = {path: True for path in _SWITCHES if self._file.get(path) is not True}
        # An empty list allows every plugin, so starting one would shut the others out.
        if (allowed := self._allowed()) and PLUGIN_ID not in allowed:
            changes[_ALLOW] = [*allowed, PLUGIN_ID]
        return changes

    def to_remove(self) -> Changes:
        changes: Changes = {} if self._file.get(_ENTRY) is None else {_ENTRY: None}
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
            return self._file.change(changes)
        if program := shutil.which("openclaw"):
            self._patch(program, changes)
        return bool(program)

    def _patch(self, program: str, changes: Changes) -> None:
        import subprocess

        self._file.back_up()
        patch: dict[str, Any] = {}
        for (*parents, last), value in changes.items():
            place = patch
            for key in parents:
                place = place.setdefault(key, {})
            place[last] = value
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
        allowed = self._file.get(_ALLOW) or []
        if not isinstance(allowed, list):
            raise HippoError(f"{self.path}: plugins.allow must be a list; correct it")
        return allowed


def as_commands(changes: Changes) -> str:
    """What a person can run to make the changes."""
    return " && ".join(
        f"openclaw config unset {'.'.join(path)}"
        if value is None
        else f"openclaw config set {'.'.join(path)} {shlex.quote(json.dumps(value))}"
        for path, value in changes.items()
    )
