"""Tells from the usual payloads that a call succeeded, before hippo is imported.

Some agents report every call, and loading their plugins for each is too slow.
"""

from __future__ import annotations

import os
import re

from hippo_core.payloads import written_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TAIL_BYTES = 256 * 1024
# Inside a JSON string a quote is escaped, so a command's output cannot pose as one of these.
_FAILURE_SIGN = rb'"failed"|"(?:exit_code|error|isError)":(?!0|null|false)'
_COPILOT_OUTPUTS = (("toolResult", "textResultForLlm"), ("tool_result", "text_result_for_llm"))


def has_succeeded(agent: str | None, payload: dict[str, Any]) -> bool | None:
    """False where the agent's plugin must look. None if the payload is no such agent's."""
    response, result = payload.get("tool_response"), payload.get("tool_result")
    if agent == "codex":
        return _codex_succeeded(payload)
    if payload.get("hook_event_name") == "AfterTool" and isinstance(response, dict):  # Gemini CLI
        ending = str(response.get("llmContent"))[-1000:]
        return not (response.get("error") or "Exit Code: " in ending or "Signal: " in ending)
    if "timestamp" in payload and isinstance(response, str):  # VS Code
        failed_patch = response.startswith("Applying patch failed")
        return not (failed_patch or "Command exited with code " in response[-100:])
    if payload.get("hookName") == "tool_result" and isinstance(result, dict):  # Cline
        # A call that is a success as a whole may hold operations that are not.
        return not re.search(r"'(?:success': False|isError': True|error': )", str(result))
    for outer, inner in _COPILOT_OUTPUTS:
        if isinstance(result := payload.get(outer), dict) and inner in result:
            return not re.search(r"with exit code -?[1-9]", str(result[inner])[-100:])
    return None


def _codex_succeeded(payload: dict[str, Any]) -> bool:
    if not isinstance(call := payload.get("tool_use_id"), str):
        return False
    if not (rollout := written_file(payload.get("transcript_path"))):
        return True  # Only the transcript could tell of a failure.
    record = _record_of_call(call, rollout)
    _add_folder(payload, record)
    return bool(record) and not re.search(_FAILURE_SIGN, record)


def _record_of_call(call: str, rollout: str) -> bytes:
    """What Codex wrote of the call in its rollout, which has what the payload lacks."""
    with open(rollout, "rb") as file:
        file.seek(max(0, os.path.getsize(rollout) - _TAIL_BYTES))
        tail = file.read()
    mark = call.encode(errors="replace")
    return b"".join(line for line in tail.split(b"\n")[1:] if mark in line)


def _add_folder(payload: dict[str, Any], record: bytes) -> None:
    """Put back the folder that a command was given, where its relative paths start."""
    url, arguments = record.partition(b'"cwd":"file://')[2], payload.get("tool_input")
    if url and isinstance(arguments, dict):
        folder = url.partition(b'"')[0]
        if b"%" in folder:
            from urllib.parse import unquote_to_bytes

            folder = unquote_to_bytes(folder)
        arguments.setdefault("workdir", os.fsdecode(folder))
