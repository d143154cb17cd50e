"""Tells from the usual payloads that a hook has nothing to do, before hippo is imported.

Where it cannot tell, the agent's own plugin decides.
"""

from __future__ import annotations

import os
import re

from hippo_core.home import home_folder
from hippo_core.watching import Watched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo_cli.hook_marks import Marks

_TAIL_BYTES = 256 * 1024
# Inside a JSON string a quote is escaped, so a command's output cannot pose as one of these.
_FAILURE_SIGN = rb'"failed"|"(?:exit_code|error|isError)":(?!0|null|false)'
_EXIT_SIGN = r"with exit code -?[1-9]"
_COMPRESSION_SIGN = (
    b'"type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]'
)
_COMPACTION_SIGN = b'{"type":"session.compaction_complete","data":{"success":true'


def is_outside_workspaces(payload: dict[str, Any]) -> bool:
    if not os.path.exists(os.path.join(home_folder(), "config.toml")):
        return True
    if not isinstance(cwd := payload.get("cwd"), str):
        return False
    folder = os.path.realpath(cwd)
    # A worktree, whose `.git` is a file, may be of a workspace that has not been committed yet.
    while not any(
        os.path.isfile(os.path.join(folder, name)) for name in (".hippo/hippo.toml", ".git")
    ):
        folder, name = os.path.split(folder)
        if not name:
            return True
    return False


def look_for_compaction(payload: dict[str, Any], marks: Marks) -> None:
    """Gemini CLI and Copilot CLI have no event after it, but leave a sign in their transcripts."""
    if payload.get("source") == "compact":
        marks.note_compaction()
    elif payload.get("hook_event_name") == "BeforeAgent" and (chat := _transcript(payload)):
        _search(chat, _COMPRESSION_SIGN, marks)
    elif (
        "COPILOT_CLI" in os.environ and "prompt" in payload and (events := _copilot_events(payload))
    ):
        _search(events, _COMPACTION_SIGN, marks)


def _search(transcript: str, sign: bytes, marks: Marks) -> None:
    from mmap import ACCESS_READ, mmap

    with open(transcript, "rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
        searched = marks.searched
        start = searched - len(sign) + 1 if searched <= len(data) else 0
        if data.find(sign, max(0, start)) >= 0:
            marks.note_compaction()
        marks.searched = len(data)


def _copilot_events(payload: dict[str, Any]) -> str | None:
    folder = os.path.expanduser(os.environ.get("COPILOT_HOME") or "~/.copilot")
    session = os.path.basename(payload["session_id"])
    return _transcript({"transcript_path": f"{folder}/session-state/{session}/events.jsonl"})


def is_idle_call(
    event: str, agent: str | None, payload: dict[str, Any], marks: Marks | None
) -> bool:
    # Copilot CLI reports a failed command as a success, also to Claude Code's hook for touches.
    if (output := _copilot_output(payload)) is not None:
        return not (re.search(_EXIT_SIGN, output[-100:]) or _touches_news(payload, marks))
    if event == "file-touch":
        return "tool_input" in payload and not _touches_news(payload, marks)
    succeeded = _codex_succeeded(payload) if agent == "codex" else _plainly_succeeded(payload)
    return succeeded and not _touches_news(payload, marks)


def is_later_call(payload: dict[str, Any]) -> bool:
    """Cline's hook for prompts runs before every call, and has use for the model's first only."""
    is_first = payload.get("iteration") == 1 and not payload.get("agent_id")
    return payload.get("hookName") == "tool_call" and not is_first


def is_idle_prompt(prompt: object, marks: Marks | None) -> bool:
    from hippo_cli.hook_small_talk import asks_nothing_new, is_notice

    if not isinstance(prompt, str):
        return False
    if not prompt:
        return True  # Qwen Code runs the prompt's hook for each tool's result too.
    is_owed_nothing = marks and marks.had_prompt and not (marks.missed or marks.compacted)
    return is_notice(prompt) or bool(is_owed_nothing and asks_nothing_new(prompt))


def _touches_news(payload: dict[str, Any], marks: Marks | None) -> bool:
    if not (watched := Watched(os.path.realpath(str(payload.get("cwd", ""))))):
        return False
    from hippo_core.touches import files_touched

    files = [file for file in files_touched(payload) if file in watched]
    return bool(marks.untouched(files) if marks else files)


def _plainly_succeeded(payload: dict[str, Any]) -> bool:
    """Some agents report every call, and loading their plugins for each is too slow."""
    response = payload.get("tool_response")
    if payload.get("hook_event_name") == "AfterTool" and isinstance(response, dict):
        ending = str(response.get("llmContent"))[-1000:]
        return not (response.get("error") or "Exit Code: " in ending or "Signal: " in ending)
    if "timestamp" in payload and isinstance(response, str):  # VS Code's
        failed_patch = response.startswith("Applying patch failed")
        return not (failed_patch or "Command exited with code " in response[-100:])
    if payload.get("hookName") == "tool_result" and isinstance(payload.get("tool_result"), dict):
        # Cline: a call that is a success as a whole may hold operations that are not.
        return not re.search(
            r"'(?:success': False|isError': True|error': )", str(payload["tool_result"])
        )
    return False


def _copilot_output(payload: dict[str, Any]) -> str | None:
    for outer, inner in ("toolResult", "textResultForLlm"), ("tool_result", "text_result_for_llm"):
        if isinstance(result := payload.get(outer), dict) and inner in result:
            return str(result[inner])
    return None


def _codex_succeeded(payload: dict[str, Any]) -> bool:
    if not isinstance(call := payload.get("tool_use_id"), str):
        return False
    if not (rollout := _transcript(payload)):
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


def _transcript(payload: dict[str, Any]) -> str | None:
    path = payload.get("transcript_path")
    return (
        path if isinstance(path, str) and os.path.isfile(path) and os.path.getsize(path) else None
    )
