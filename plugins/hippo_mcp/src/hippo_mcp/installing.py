"""Keeps hippo's entry in a client's list of servers."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

from attrs import frozen

from hippo_agent_kit.agent_settings import read_text, replace_text
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.setup_steps import SetupStep, StepState
from hippo_mcp.clients import Client, known_clients

_KEY = "hippo"
_BOM = "\ufeff"
# They say where transcripts are. Codex gives a server none of the person's variables.
_AGENT_HOMES = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_DATA_HOME")


@frozen
class Registration:
    """Every method raises `HippoError`, and leaves the file alone, if it cannot be understood."""

    app: Hippo
    client: Client

    def command(self) -> list[str]:
        """How the client starts hippo; empty if it does not."""
        entry = self._entry()
        return self._words(entry) if self._own_arguments(entry) else []

    def home(self) -> str | None:
        """The `HIPPO_HOME` that the entry passes on."""
        return self._variables(self._entry()).get("HIPPO_HOME")

    def state(self, program: Sequence[str]) -> StepState:
        entry = self._entry()
        if not self._own_arguments(entry):
            return "absent"
        return "current" if entry == self._wanted(entry, program) else "outdated"

    def install(self, program: Sequence[str]) -> bool:
        """Returns whether anything changed."""
        old = self._entry()
        if old and not self._own_arguments(old):
            raise HippoError(
                f"{self.client.file} has another server named {_KEY}; rename it and try again"
            )
        wanted = self._wanted(old, program)
        if wanted != old:
            self._write(wanted)
        return wanted != old

    def uninstall(self) -> bool:
        installed = bool(self.command())
        if installed:
            self._write(None)
        return installed

    def _wanted(self, old: dict[str, Any], program: Sequence[str]) -> dict[str, Any]:
        """The entry for this installation, with all that the person added to the old one."""
        client = self.client
        words = [*program, *(self._own_arguments(old) or client.arguments)]
        entry = {**old, **client.fixed}
        if client.args_key:
            entry |= {"command": words[0], client.args_key: words[1:]}
        else:
            entry["command"] = words
        variables = self._variables(old)
        variables |= {name: os.environ[name] for name in _AGENT_HOMES if os.environ.get(name)}
        variables["HIPPO_HOME"] = str(self.app.home)
        if self.app.home == Path.home() / ".hippo":
            del variables["HIPPO_HOME"]
        if variables or client.env_key in entry:
            entry[client.env_key] = variables
        return entry

    def _variables(self, entry: dict[str, Any]) -> dict[str, str]:
        variables = entry.get(self.client.env_key)
        return dict(variables) if isinstance(variables, dict) else {}

    def _words(self, entry: dict[str, Any]) -> list[str]:
        parts = entry.get("command", []), entry.get("args", [])
        return [str(w) for part in parts for w in (part if isinstance(part, list) else [part])]

    def _own_arguments(self, entry: dict[str, Any]) -> list[str]:
        """The arguments that follow hippo's program, if the entry runs hippo's server."""
        match self._words(entry):
            case [program, *rest] if PureWindowsPath(program).stem == "hippo":
                pass
            case [_, "-P", "-m", "hippo_cli", *rest] | [_, "-m", "hippo_cli", *rest]:
                pass
            case _:
                return []
        return rest if "mcp" in rest else []

    def _entry(self) -> dict[str, Any]:
        return self._parse(read_text(self.client.file).removeprefix(_BOM))[0]

    def _parse(self, text: str) -> tuple[dict[str, Any], dict[str, Any]]:
        """The entry, and everything else."""
        file, format, section = self.client.file, self.client.format, self.client.section
        try:
            settings = format.parse(text)
        except (ValueError, RecursionError) as error:
            raise HippoError(
                f"{file} is not valid {format.name} ({error}); correct it and try again"
            ) from None
        servers = settings.setdefault(section, {}) if isinstance(settings, dict) else None
        entry = servers.pop(_KEY, {}) if isinstance(servers, dict) else None
        if not isinstance(entry, dict):
            raise HippoError(
                f'{file} must hold "{section}" as a table of servers; correct it and try again'
            )
        return entry, settings

    def _write(self, entry: dict[str, Any] | None) -> None:
        file, format, section = self.client.file, self.client.format, self.client.section
        stored = read_text(file)
        old = stored.removeprefix(_BOM)
        expected = (entry or {}, self._parse(old)[1])
        try:
            new = (
                format.put(old, section, _KEY, entry)
                if entry
                else format.remove(old, section, _KEY)
            )
            harmless = self._parse(new) == expected
        except (HippoError, ValueError):
            harmless = False
        if not harmless:
            raise HippoError(
                f"cannot change {file} without touching other settings; "
                f"edit {section}.{_KEY} in it by hand"
            )
        replace_text(file, stored, stored.removesuffix(old) + new)


def setup_steps(app: Hippo, program: Sequence[str]) -> Iterator[SetupStep]:
    for client in known_clients():
        if client.found:
            registration = Registration(app, client)
            yield SetupStep(
                f"{client.name} MCP server",
                str(client.file),
                state=partial(registration.state, program),
                install=partial(registration.install, program),
                uninstall=registration.uninstall,
            )
