"""Announces the model backends that work with any model."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from hippo_core.providers import Provider, Settings, hookimpl
from hippo_models.settings import COMMAND_SETTINGS, OPENAI_SETTINGS

if TYPE_CHECKING:
    from hippo_core.models import ModelBackend

HIPPO_API = 1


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
        Provider("command", program, _command, COMMAND_SETTINGS),
        Provider("openai", server, _openai, OPENAI_SETTINGS),
    ]
