"""What takes the bill away from Claude Code's own login, in its environment and its settings."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from hippo_agent_kit.json_values import as_object, parse_json
from hippo_claude.source import config_folder

_ENVIRONMENT, _SETTINGS = "the environment", "Claude Code's settings"
_HELPER = "apiKeyHelper"
# By their shape, so that a provider or a credential which a later release adds is covered.
_SWITCH = re.compile(r"CLAUDE_CODE_USE_(?!(?:COWORK_PLUGINS|NATIVE_FILE_SEARCH|POWERSHELL_TOOL)$)")
_CREDENTIAL = re.compile(
    r"ANTHROPIC_(?:\w+_)?(?:KEY|TOKEN|PROFILE|FEDERATION)(?:_|$)"
    r"|CLAUDE_CODE_(?:API_KEY_FILE|HOST_CREDS|HOST_AUTH_ENV|USE_GATEWAY)"
)
_CREDENTIAL_HEADER = re.compile(r"(?im)^\s*(?:x-api-key|authorization)\s*:")
# A provider has its own names for models, which the login's server does not know.
_MODEL = re.compile(r"ANTHROPIC_(?:\w+_)?MODEL$")


class Payer(NamedTuple):
    name: str
    place: str
    is_credential: bool

    @property
    def label(self) -> str:
        return self.name if self.place == _ENVIRONMENT else f"{self.name} in {self.place}"

    def __str__(self) -> str:
        account = "an API key or token" if self.is_credential else "a cloud provider's account"
        return f"{account}, billed by use ({self.name} in {self.place})"


class Billing:
    """As things stand when it is made."""

    def __init__(self) -> None:
        shared = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home(), ".claude.json")
        settings = _read(config_folder() / "settings.json")
        self._own = as_object(_read(shared.expanduser()).get("env")) | as_object(
            settings.get("env")
        )
        helpers = [Payer(_HELPER, _SETTINGS, True)] if settings.get(_HELPER) else []
        found = [*_payers(self._own, _SETTINGS), *_payers(os.environ, _ENVIRONMENT), *helpers]
        self.payers = sorted(found, key=lambda payer: payer.is_credential)
        """The one that would pay comes first."""

    def has(self, variable: str) -> bool:
        return bool(self._own.get(variable, os.environ.get(variable)))

    def environment_without_payers(self) -> dict[str, str]:
        return {name: value for name, value in os.environ.items() if self._passes(name, value)}

    def settings_without_payers(self) -> dict[str, object]:
        """For `--settings`, where an empty value overrides the person's own."""
        emptied = {name: "" for name, value in self._own.items() if not self._passes(name, value)}
        settings: dict[str, object] = {"env": emptied} if emptied else {}
        return settings | {payer.name: "" for payer in self.payers if payer.name == _HELPER}

    def _passes(self, name: str, value: object) -> bool:
        if _MODEL.match(name):
            return all(payer.is_credential for payer in self.payers)
        return not (_SWITCH.match(name) or _is_credential(name, value))


def _payers(variables: Mapping[str, object], place: str) -> Iterator[Payer]:
    for name, value in variables.items():
        is_set = value and str(value).strip().lower() not in ("", "0", "false", "no", "off")
        if is_set and (_SWITCH.match(name) or _is_credential(name, value)):
            yield Payer(name, place, _is_credential(name, value))


def _is_credential(name: str, value: object) -> bool:
    if name == "ANTHROPIC_CUSTOM_HEADERS":
        return bool(_CREDENTIAL_HEADER.search(str(value)))
    return bool(_CREDENTIAL.match(name))


def _read(file: Path) -> dict[str, object]:
    """`claude -p` too ignores settings that it cannot read."""
    try:
        return as_object(parse_json(file.read_bytes()))
    except OSError:
        return {}
