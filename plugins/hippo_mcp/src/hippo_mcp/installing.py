"""Keeps hippo's entry in a client's list of servers."""

import os
import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

from attrs import frozen

from hippo_agent_kit.json_values import as_object
from hippo_agent_kit.settings_file import SettingsFile
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.setup_steps import SetupStep, StepState
from hippo_mcp.clients import Client, known_clients

_KEY = "hippo"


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
        return as_object(self._entry().get(self.client.env_key)).get("HIPPO_HOME")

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
        return self._write(self._wanted(old, program))

    def uninstall(self) -> bool:
        changed = bool(self.command()) and self._write(None)
        if changed and self.client.only_servers:
            SettingsFile(self.client.file, self.client.format).remove_if_bare()
        return changed

    def _wanted(self, old: dict[str, Any], program: Sequence[str]) -> dict[str, Any]:
        """The entry for this installation, with all that the person added to the old one."""
        client = self.client
        words = [*program, *(self._own_arguments(old) or client.arguments)]
        entry = {**client.defaults, **old, **client.fixed}
        if client.args_key:
            entry |= {"command": words[0], client.args_key: words[1:]}
        else:
            entry["command"] = words
        variables = dict(as_object(old.get(client.env_key)))
        # Codex and Claude Desktop give a server none of the person's variables.
        homes = self.app.providers.path_variables("sources")
        variables |= {name: os.environ[name] for name in homes if os.environ.get(name)}
        variables["HIPPO_HOME"] = str(self.app.home)
        if self.app.home == Path.home() / ".hippo":
            del variables["HIPPO_HOME"]
        if variables or client.env_key in entry:
            entry[client.env_key] = variables
        return entry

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
        file, section = self.client.file, self.client.section
        settings = SettingsFile(file, self.client.format).values
        servers = settings.get(section, {}) if isinstance(settings, dict) else None
        entry = servers.get(_KEY, {}) if isinstance(servers, dict) else None
        if not isinstance(entry, dict):
            raise HippoError(
                f'{file} must hold "{section}" as a table of servers; correct it and try again'
            )
        return entry

    def _write(self, entry: dict[str, Any] | None) -> bool:
        client = self.client
        return SettingsFile(client.file, client.format).change({(client.section, _KEY): entry})


def is_installed_in(app: Hippo, name: str | None) -> bool:
    """Whether the client of this name starts a server from its own settings."""
    for client in known_clients():
        if client.name == name:
            with app.as_warning():
                return any(map(shutil.which, Registration(app, client).command()[:1]))
    return False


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
