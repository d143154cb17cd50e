"""Installs `extension.js`, since Pi runs no commands as hooks, and reads what it reports."""

import json
import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from hippo_agent_kit.hooks import Hooks
from hippo_agent_kit.json_values import as_object, parse_json, text_at
from hippo_agent_kit.settings_file import read_file
from hippo_agents.appended import marked
from hippo_agents.pi.harness import typed_text, was_stopped, with_exit_code_first
from hippo_agents.pi.source import ID_PREFIX
from hippo_core.errors import HippoError
from hippo_core.files import write_atomic
from hippo_core.sources import HookEvent, Loads, ToolFailure

_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?// Written by hippo\..*\n(?:const COMMANDS = (.*);)?")


class PiHooks(Hooks):
    loads = Loads(("AGENTS.md",), ("CLAUDE.md",))
    events: Mapping[HookEvent, str] = {
        "session-start": "before_agent_start",
        "prompt": "before_agent_start",
        "file-touch": "tool_result",
        "tool-failure": "tool_result",
        "session-end": "session_shutdown",
    }
    touch_events = ("file-touch", "tool-failure")
    id_prefix = ID_PREFIX
    advice = "In a Pi that is running, type /reload to load the extension."
    typed_text = staticmethod(typed_text)

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "extensions/hippo.js")
        # Pi makes no folder for extensions.
        self.present = folder.is_dir()

    @property
    def outdated(self) -> bool:
        return read_file(self.location) != _extension(self._commands())

    def install(self, commands: Mapping[HookEvent, Sequence[str]]) -> bool:
        old, new = read_file(self.location), _extension(commands)
        if old and not _OPENING.match(old):
            raise HippoError(f"{self.location} is not hippo's; rename it and try again")
        if old == new:
            return False
        try:
            write_atomic(self.location, new, mode=0o644)
        except OSError as error:
            raise self._unwritable(error) from None
        return True

    def uninstall(self) -> bool:
        if not _OPENING.match(read_file(self.location)):
            return False
        try:
            self.location.unlink()
        except OSError as error:
            raise self._unwritable(error) from None
        with suppress(OSError):  # It holds other extensions.
            self.location.parent.rmdir()
        return True

    def installed(self) -> Mapping[HookEvent, str]:
        return {event: shlex.join(command) for event, command in self._commands().items()}

    def failure_in(self, payload: Mapping[str, Any]) -> ToolFailure | None:
        from hippo_agents.file_tools import TOOLS

        tool, error = text_at(payload, "tool_name"), text_at(payload, "error")
        if not (tool and error) or was_stopped(error):
            return None
        return ToolFailure(tool, with_exit_code_first(error), TOOLS.text(payload.get("tool_input")))

    def render(self, event: HookEvent, text: str) -> str:
        return marked(event, text)

    def _commands(self) -> dict[HookEvent, Sequence[str]]:
        opening = _OPENING.match(read_file(self.location))
        found = as_object(parse_json(opening[1] or b"")) if opening else {}
        return {e: list(map(str, found[e])) for e in self.events if isinstance(found.get(e), list)}

    def _unwritable(self, error: OSError) -> HippoError:
        return HippoError(f"cannot change {self.location} ({error.strerror}); make it writable")


def _extension(commands: Mapping[HookEvent, Sequence[str]]) -> bytes:
    listed = json.dumps({event: list(argv) for event, argv in commands.items()}, sort_keys=True)
    shipped = Path(__file__).with_name("extension.js").read_bytes()
    return shipped.replace(b"COMMANDS = {}", f"COMMANDS = {listed}".encode(), 1)
