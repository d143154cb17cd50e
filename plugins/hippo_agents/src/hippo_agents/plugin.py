"""Announces Codex, Gemini CLI, OpenCode and OpenClaw as session sources."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from hippo_core.providers import Provider, Settings, hookimpl

if TYPE_CHECKING:
    from hippo_core.sources import SessionSource

HIPPO_API = 1


@hookimpl
def hippo_sources() -> list[Provider[Callable[[Settings], SessionSource]]]:
    return [
        Provider("codex", "Codex's rollouts and hooks", _codex),
        Provider("gemini", "Gemini CLI's chats and hooks", _gemini),
        Provider("opencode", "OpenCode's sessions", _opencode),
        Provider("openclaw", "OpenClaw's sessions", _openclaw),
    ]


def _codex(settings: Settings) -> SessionSource:
    from hippo_agents.codex.source import CodexSource

    return CodexSource()


def _gemini(settings: Settings) -> SessionSource:
    from hippo_agents.gemini.source import GeminiSource

    return GeminiSource()


def _opencode(settings: Settings) -> SessionSource:
    from hippo_agents.opencode.source import OpenCodeSource

    return OpenCodeSource()


def _openclaw(settings: Settings) -> SessionSource:
    from hippo_agents.openclaw.source import OpenClawSource

    return OpenClawSource()
