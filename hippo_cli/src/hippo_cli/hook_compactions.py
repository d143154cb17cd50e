"""Notices a compaction, before hippo is imported. Some agents have no event after one."""

from __future__ import annotations

import os

from hippo_core.payloads import written_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hippo_cli.hook_marks import Marks

_GEMINI_SIGN = b'"type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]'
_COPILOT_SIGN = b'{"type":"session.compaction_complete","data":{"success":true'


def look_for_compaction(payload: dict[str, Any], marks: Marks) -> None:
    if payload.get("source") == "compact":
        marks.note_compaction()
    elif payload.get("hook_event_name") == "BeforeAgent":
        _search(payload.get("transcript_path"), _GEMINI_SIGN, marks)
    elif "COPILOT_CLI" in os.environ and "prompt" in payload:
        folder = os.path.expanduser(os.environ.get("COPILOT_HOME") or "~/.copilot")
        session = os.path.basename(payload["session_id"])
        _search(f"{folder}/session-state/{session}/events.jsonl", _COPILOT_SIGN, marks)


def _search(path: object, sign: bytes, marks: Marks) -> None:
    if not (transcript := written_file(path)):
        return
    from mmap import ACCESS_READ, mmap

    with open(transcript, "rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
        searched = marks.searched
        start = searched - len(sign) + 1 if searched <= len(data) else 0
        if data.find(sign, max(0, start)) >= 0:
            marks.note_compaction()
        marks.searched = len(data)
