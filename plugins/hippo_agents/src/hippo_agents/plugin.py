"""Announces the session sources of the agents other than Claude's."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from hippo_core.providers import Provider, Settings, hookimpl

if TYPE_CHECKING:
    from hippo_core.sources import SessionSource

HIPPO_API = 1

# Each has a package of its name, whose module `source` holds the class.
_SOURCES = (
    ("codex", "CodexSource", "Codex's rollouts and hooks"),
    ("gemini", "GeminiSource", "Gemini CLI's chats and hooks"),
    ("opencode", "OpenCodeSource", "OpenCode's sessions"),
    ("openclaw", "OpenClawSource", "OpenClaw's sessions"),
    ("cursor", "CursorSource", "Cursor's chats and hooks, in the editor and the CLI"),
    ("copilot", "CopilotSource", "GitHub Copilot CLI's sessions and hooks"),
    ("vscode", "VsCodeSource", "GitHub Copilot's chats and hooks in VS Code"),
    ("cline", "ClineSource", "Cline's sessions and hooks"),
    ("roo", "RooSource", "Roo Code's tasks"),
    ("qwen", "QwenSource", "Qwen Code's chats and hooks"),
    ("pi", "PiSource", "Pi's sessions and extension"),
)
_EDITORS = ("VSCODE_APPDATA", "VSCODE_PORTABLE", "XDG_CONFIG_HOME")
_PATH_VARIABLES = {
    "codex": ("CODEX_HOME",),
    "gemini": ("GEMINI_CLI_HOME",),
    "opencode": ("OPENCODE_CONFIG_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"),
    "openclaw": ("OPENCLAW_CONFIG_PATH", "OPENCLAW_HOME", "OPENCLAW_STATE_DIR"),
    "cursor": ("CURSOR_CONFIG_DIR", "CURSOR_DATA_DIR", "XDG_CONFIG_HOME"),
    "copilot": ("COPILOT_HOME",),
    "vscode": _EDITORS,
    "cline": ("CLINE_DATA_DIR", "CLINE_DIR", "CLINE_SESSION_DATA_DIR", *_EDITORS),
    "roo": _EDITORS,
    "qwen": ("QWEN_HOME", "QWEN_RUNTIME_DIR"),
    "pi": ("PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR"),
}


@hookimpl
def hippo_sources() -> list[Provider[Callable[[Settings], SessionSource]]]:
    return [
        Provider(name, about, partial(_source, name, kind), path_variables=_PATH_VARIABLES[name])
        for name, kind, about in _SOURCES
    ]


def _source(name: str, kind: str, settings: Settings) -> SessionSource:
    source: SessionSource = getattr(import_module(f"hippo_agents.{name}.source"), kind)()
    return source
