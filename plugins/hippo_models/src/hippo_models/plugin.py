"""Announces the model backends for any program, any server, Codex and Gemini CLI."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from hippo_core.providers import FoundModel, Provider, Settings, hookimpl
from hippo_models.settings import CODEX_SETTINGS, COMMAND_SETTINGS, GEMINI_SETTINGS, OPENAI_SETTINGS

if TYPE_CHECKING:
    from hippo_core.models import ModelBackend

HIPPO_API = 1


def _command(settings: Settings) -> ModelBackend:
    from hippo_models.command import CommandBackend

    return CommandBackend(settings)


def _openai(settings: Settings) -> ModelBackend:
    from hippo_models.openai import OpenAIBackend

    return OpenAIBackend(settings)


def _codex(settings: Settings) -> ModelBackend:
    from hippo_models.codex import CodexBackend

    return CodexBackend(settings)


def _gemini(settings: Settings) -> ModelBackend:
    from hippo_models.gemini import GeminiBackend

    return GeminiBackend(settings)


def _find_codex() -> Iterable[FoundModel]:
    from hippo_models.finding import logged_in

    return logged_in(_codex({}), "Codex", "OpenAI")


def _find_gemini() -> Iterable[FoundModel]:
    from hippo_models.finding import logged_in

    return logged_in(_gemini({}), "Gemini CLI", "Google")


def _find_servers() -> Iterable[FoundModel]:
    from hippo_models.finding import ollama_models

    return ollama_models()


@hookimpl
def hippo_models() -> Iterable[Provider[Callable[[Settings], ModelBackend]]]:
    program = "Any program that reads a prompt and prints a reply."
    server = "Any local or hosted server with OpenAI's chat API."
    codex = "The codex command, with its ChatGPT login."
    gemini = "The gemini command, with its Google login."
    return [
        Provider(
            "codex",
            codex,
            _codex,
            CODEX_SETTINGS,
            find=_find_codex,
            path_variables=("CODEX_CA_CERTIFICATE", "CODEX_HOME"),
        ),
        Provider("command", program, _command, COMMAND_SETTINGS),
        Provider(
            "gemini",
            gemini,
            _gemini,
            GEMINI_SETTINGS,
            find=_find_gemini,
            path_variables=("GEMINI_CLI_HOME",),
        ),
        Provider("openai", server, _openai, OPENAI_SETTINGS, find=_find_servers),
    ]
