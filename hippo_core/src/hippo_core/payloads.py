"""The names that agents give the parts of a hook's payload. Hooks import this: keep it light."""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

_OTHER_NAMES = {
    "session_id": ("sessionId", "conversation_id", "taskId"),
    "cwd": ("workspace_roots", "workspaceRoots"),
    "hook_event_name": ("hookEventName",),
    "transcript_path": ("transcriptPath",),
    "tool_name": ("toolName",),
    "tool_input": ("toolArgs",),
}


def in_usual_names(payload: Mapping[str, Any]) -> dict[str, Any]:
    """The payload, and under Claude Code's names what it has only under another agent's."""
    usual = {**payload, **_of_cline(payload)}
    for name, others in _OTHER_NAMES.items():
        if not usual.get(name) and (found := next(filter(None, map(usual.get, others)), None)):
            # Of an editor's folders, the first is the project.
            usual[name] = found[0] if isinstance(found, list) else found
    if isinstance(arguments := usual.get("tool_input"), str) and arguments.startswith("{"):
        try:
            usual["tool_input"] = json.loads(arguments)
        except (ValueError, RecursionError):
            return usual
    return usual


def written_file(path: object) -> str | None:
    """A payload's path, unless the agent has yet to write to that file."""
    is_written = isinstance(path, str) and os.path.isfile(path) and os.path.getsize(path)
    return str(path) if is_written else None


def _of_cline(payload: Mapping[str, Any]) -> dict[str, Any]:
    """Its `taskId` is not the session's id, and its main agent has an `agent_id` too."""
    if not ("hookName" in payload and isinstance(context := payload.get("sessionContext"), dict)):
        return {}
    usual = {"session_id": context.get("rootSessionId")}
    usual["agent_id"] = payload.get("parent_agent_id") and payload.get("agent_id")
    if isinstance(call := payload.get("tool_result"), dict):
        usual |= {"tool_name": call.get("name"), "tool_input": call.get("input")}
        usual["tool_use_id"] = call.get("id")
    return usual
