"""Announces Claude Code as a session source and a model backend, and Claude Desktop as a source."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from hippo_core.providers import Provider, Settings, hookimpl

if TYPE_CHECKING:
    from hippo_core.models import ModelBackend
    from hippo_core.sources import SessionSource

HIPPO_API = 1

SETTINGS_SCHEMA = {
    "type": "object",
    "additionalProperties": False,
    "properties": {
        "program": {
            "type": "string",
            "minLength": 1,
            "description": "Claude Code's program: a name on PATH or an absolute path. "
            "Default: claude.",
        },
        "model": {
            "type": "string",
            "minLength": 1,
            "description": "A model name or alias, such as sonnet. Default: Claude Code's own.",
        },
        "use_api_key": {
            "type": "boolean",
            "description": "Let calls use an API key or a cloud provider from the environment or "
            "Claude Code's settings. Default: false, so that Claude Code's own login pays.",
        },
        "timeout": {
            "type": "number",
            "exclusiveMinimum": 0,
            "maximum": 86400,
            "description": "Seconds to wait for a reply. Default: 600.",
        },
    },
}


@hookimpl
def hippo_sources() -> list[Provider[Callable[[Settings], SessionSource]]]:
    return [
        Provider(
            "claude-code",
            "Claude Code's transcripts and hooks",
            _source,
            default=True,
            path_variables=("CLAUDE_CONFIG_DIR",),
        ),
        Provider(
            "claude-desktop",
            "Claude Desktop's local sessions",
            _desktop,
            path_variables=("XDG_CONFIG_HOME",),
        ),
    ]


@hookimpl
def hippo_models() -> list[Provider[Callable[[Settings], ModelBackend]]]:
    summary = "The claude command, with its own login"
    return [Provider("claude", summary, _backend, SETTINGS_SCHEMA, default=True)]


def _source(settings: Settings) -> SessionSource:
    from hippo_claude.source import ClaudeSource

    return ClaudeSource()


def _desktop(settings: Settings) -> SessionSource:
    from hippo_claude.desktop import DesktopSource

    return DesktopSource()


def _backend(settings: Settings) -> ModelBackend:
    from hippo_claude.backend import ClaudeBackend

    return ClaudeBackend(settings)
