"""Announces Claude Code as a session source and as a model backend."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hippo_claude.backend_settings import SETTINGS_SCHEMA
from hippo_core.providers import Provider, hookimpl

if TYPE_CHECKING:
    from collections.abc import Callable

    from hippo_core.models import ModelBackend
    from hippo_core.providers import Settings
    from hippo_core.sources import SessionSource

HIPPO_API = 1


@hookimpl
def hippo_sources() -> list[Provider[Callable[[Settings], SessionSource]]]:
    return [Provider("claude-code", "Claude Code's transcripts and hooks", _source, default=True)]


@hookimpl
def hippo_models() -> list[Provider[Callable[[Settings], ModelBackend]]]:
    summary = "The claude command, with its own login"
    return [Provider("claude", summary, _backend, SETTINGS_SCHEMA, default=True)]


def _source(settings: Settings) -> SessionSource:
    from hippo_claude.source import ClaudeSource

    return ClaudeSource()


def _backend(settings: Settings) -> ModelBackend:
    from hippo_claude.backend import ClaudeBackend

    return ClaudeBackend(settings)
