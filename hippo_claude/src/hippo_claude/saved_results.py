"""Large results, which Claude Code cuts short in the transcript and saves whole beside it."""

import os
import re
import stat
from pathlib import Path

from hippo_agent_kit.json_values import parse_json, text_at
from hippo_claude.records import Record, outcome_of

_HEAD_BYTES, _TAIL_BYTES = 160 << 10, 96 << 10
"""A little more than a turn keeps of each end."""
_NOTICE = re.compile(r"<persisted-output>|(?:Error: )?result \([^()]{1,80}\) exceeds maximum")
_NAME = re.compile(r"[/\\]tool-results[/\\]([\w-][\w.-]{0,200}\.(?:txt|json))\b")
_PREVIEW = re.compile(r"\nPreview \(.{0,40}\):\n")


def session_folder(transcript: Path) -> Path:
    """The folder of the session's own files, which its sub-agents share."""
    above = (folder.parent for folder in transcript.parents[:3] if folder.name == "subagents")
    return next(above, transcript.with_suffix(""))


def whole_result(text: str, record: Record, transcript: Path) -> str:
    """The result with what was cut from it.

    What the transcript shows stays in front: a fork has only that, and must be known for a copy.
    """
    if not _NOTICE.match(text):
        return text
    outcome = outcome_of(record)
    # The transcript names only the file, so history may move and can point at nothing else.
    named = _NAME.search(f"{text_at(outcome, 'persistedOutputPath')}\n{text[:2000]}")
    saved = _read(session_folder(transcript), named[1]) if named else ""
    stdout = text_at(outcome, "stdout")
    printed = "\n".join(filter(None, (stdout, text_at(outcome, "stderr"))))
    shown = (text.startswith("<") and printed) or text
    if saved.startswith(shown):
        return saved
    start = stdout or _PREVIEW.split(text, 1)[-1]
    known = os.path.commonprefix([saved, start])  # noqa: RUF071 (texts, not paths)
    rest = saved[known.rfind("\n") + 1 :]
    return f"{shown}\n{rest}" if rest else shown


def _read(session: Path, name: str) -> str:
    """Both ends of the file, or nothing if it is gone, a link or no text."""
    path = session / "tool-results" / name
    try:
        status = path.lstat()
        if not stat.S_ISREG(status.st_mode) or path.parent.is_symlink():
            return ""
        with path.open("rb") as file:
            if status.st_size <= _HEAD_BYTES + _TAIL_BYTES:
                data = file.read(_HEAD_BYTES + _TAIL_BYTES)
            else:
                head = file.read(_HEAD_BYTES)
                file.seek(-_TAIL_BYTES, os.SEEK_END)
                data = _joined(head, file.read(_TAIL_BYTES))
    except OSError:
        return ""
    if b"\0" in data[:1024]:
        return ""
    text = data.decode("utf-8-sig", errors="replace")
    if name.endswith(".json") and isinstance(blocks := parse_json(text), list):
        return "\n".join(filter(None, (text_at(block, "text") for block in blocks))) or text
    return text


def _joined(head: bytes, tail: bytes) -> bytes:
    """Without the words at the cut, since half of a secret would not be recognised."""
    return b"\n[...]\n".join([*head.rsplit(None, 1)[:1], *tail.split(None, 1)[-1:]])
