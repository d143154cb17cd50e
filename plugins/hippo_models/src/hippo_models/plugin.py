"""Announces the model backends that work with any model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hippo_core.providers import Provider, hookimpl
from hippo_models.openai_settings import SETTINGS_SCHEMA

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from hippo_core.models import ModelBackend
    from hippo_core.providers import Settings

HIPPO_API = 1

_COMMAND_SETTINGS = {
    "type": "object",
    "additionalProperties": False,
    "properties": {
        "command": {
            "type": "array",
            "items": {"type": "string"},
            "minItems": 1,
            "description": "The program, as a name on PATH or an absolute path, and its arguments. "
            "{system_prompt} in an argument stands for the system text.",
        },
        "timeout": {
            "type": "number",
            "exclusiveMinimum": 0,
            "maximum": 86400,
            "description": "Seconds to wait for a reply. Default: 600.",
        },
    },
}


def _command(settings: Settings) -> ModelBackend:
    from hippo_models.command import CommandBackend

    return CommandBackend(settings)


def _openai(settings: Settings) -> ModelBackend:
    from hippo_models.openai import OpenAIBackend

    return OpenAIBackend(settings)


@hookimpl
def hippo_models() -> Iterable[Provider[Callable[[Settings], ModelBackend]]]:
    program = "Any program that reads a prompt and prints a reply."
    server = "Any local or hosted server with OpenAI's chat API."
    return [
        Provider("command", program, _command, _COMMAND_SETTINGS),
        Provider("openai", server, _openai, SETTINGS_SCHEMA),
    ]
