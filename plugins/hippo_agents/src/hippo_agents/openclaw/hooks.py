"""Installs the JavaScript plugin in `extension/`, and reads what it reports."""

import json
import shlex
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import field, frozen

from hippo_agent_kit.hooks import Hooks
from hippo_agent_kit.json_values import text_at
from hippo_agent_kit.settings_file import read_file
from hippo_agents.file_tools import TOOLS
from hippo_agents.openclaw.config import PLUGIN_ID, Config, as_commands
from hippo_agents.openclaw.prompts import typed_text
from hippo_agents.openclaw.source import OpenClawSource
from hippo_core.errors import HippoError
from hippo_core.files import write_atomic
from hippo_core.records import PathText, plain, read_record
from hippo_core.sources import HookEvent, Loads, ToolFailure, Transcript

_SHIPPED = Path(__file__).with_name("extension")
_RECORD = "hippo.json"
_RECORD_VERSION = 1


@frozen
class _Record:
    """Tells the JavaScript how to run hippo."""

    program: list[PathText]
    commands: dict[HookEvent, list[PathText]] = field(factory=dict)


class OpenClawHooks(Hooks):
    loads = Loads(("AGENTS.md", "SOUL.md", "TOOLS.md", "IDENTITY.md", "USER.md", "MEMORY.md"))
    # At a session's start the plugin runs `hippo context`, which takes its budget and framing.
    events: Mapping[HookEvent, str] = {
        "session-start": "before_prompt_build",
        "prompt": "before_prompt_build",
        "tool-failure": "after_tool_call",
        "session-end": "session_end",
    }
    touch_events = ("tool-failure",)
    id_prefix = "openclaw-"
    typed_text = staticmethod(typed_text)

    def __init__(self, state_folder: Path, location: Path) -> None:
        super().__init__(location)
        self._state_folder = state_folder
        self._folder = state_folder / "extensions" / PLUGIN_ID

    @property
    def advice(self) -> str:
        config = Config(self.location)
        if config.is_plain_json or not (changes := config.to_enable()):
            return "Restart OpenClaw's gateway to load the plugin."
        if shutil.which("openclaw"):
            return (
                f"OpenClaw rewrites {self.location.name} without its comments; the old text is in "
                f"{self.location.name}.hippo-backup. Restart its gateway to load the plugin."
            )
        return (
            f"Only the `openclaw` program can change {self.location.name}, and it is not on the "
            f"PATH. Run this, then restart the gateway: {as_commands(changes)}"
        )

    @property
    def outdated(self) -> bool:
        """Whether the plugin is another release's, or is not switched on."""
        return bool(self._differing(_shipped_files()) or Config(self.location).to_enable())

    def install(self, commands: Mapping[HookEvent, Sequence[str]]) -> bool:
        config = Config(self.location)
        changes = config.to_enable()
        if not self._record() and (self._folder / "openclaw.plugin.json").exists():
            raise HippoError(
                f"{self._folder} holds another plugin; "
                f"run `openclaw plugins uninstall {PLUGIN_ID}` and try again"
            )
        own = {e: list(map(PathText, commands[e])) for e in self.events if e in commands}
        start = own["session-start"]
        program = start[: start.index(PathText("session-start")) - 1]
        record = {"version": _RECORD_VERSION, **plain(_Record(program, own))}
        files = self._differing({_RECORD: json.dumps(record).encode(), **_shipped_files()})
        # The files go first: OpenClaw complains of settings for a plugin that it cannot find.
        try:
            for name, content in files.items():
                write_atomic(self._folder / name, content, mode=0o644)
        except OSError as error:
            raise HippoError(
                f"cannot write to {self._folder} ({error.strerror}); make it writable"
            ) from None
        return config.apply(changes) or bool(files)

    def uninstall(self) -> bool:
        if not self._record():
            return False
        config = Config(self.location)
        changes = config.to_remove()
        applied = config.apply(changes)
        shutil.rmtree(self._folder)
        if changes and not applied:
            raise HippoError(
                f"the plugin is removed, but {self.location} still names it; "
                f"run: {as_commands(changes)}"
            )
        return True

    def installed(self) -> Mapping[HookEvent, str]:
        record = self._record()
        commands = record.commands if record else {}
        return {event: shlex.join(commands[event]) for event in self.events if event in commands}

    def failure_in(self, payload: Mapping[str, Any]) -> ToolFailure | None:
        tool, error = text_at(payload, "tool_name"), text_at(payload, "error")
        if not error and (code := payload.get("exit_code")):
            error = f"Exit code {code}\n{text_at(payload, 'output')}".strip()
        # A call through `tool_call` is reported twice, once under the real tool's name.
        if not (tool and error) or tool == "tool_call" or tool.startswith("hippo_"):
            return None
        return ToolFailure(tool, error, TOOLS.text(payload.get("tool_input")))

    def transcript_of(self, payload: Mapping[str, Any]) -> Transcript | None:
        id, found = text_at(payload, "session_id"), OpenClawSource().discover(self._state_folder)
        return next((each for each in found if (each.part or each.path.stem) == id), None)

    def render(self, event: HookEvent, text: str) -> str:
        return text

    def _record(self) -> _Record | None:
        path = self._folder / _RECORD
        if not (data := read_file(path)):
            return None
        remedy = "remove its folder and install again"
        return read_record(_Record, data, path, version=_RECORD_VERSION, remedy=remedy)

    def _differing(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        return {
            name: content
            for name, content in files.items()
            if not (file := self._folder / name).is_file() or file.read_bytes() != content
        }


def _shipped_files() -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in _SHIPPED.iterdir() if file.name != _RECORD}
