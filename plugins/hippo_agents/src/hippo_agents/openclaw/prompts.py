"""Tells what a person typed from what OpenClaw puts into a user's message."""

import re

_AUTOMATED = (
    "[cron:",
    "[Inter-session message]",
    "[OpenClaw heartbeat poll]",
    "[Subagent Context]",
    "[System Message]",
    "A new session was started via /new",
    "Pre-compaction memory flush",
    "Read HEARTBEAT.md",
)
_INTERNAL = re.compile(
    r"<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>.*?(?:<<<END_OPENCLAW_INTERNAL_CONTEXT>>>|\Z)"
    r"|<(relevant-memories|active_memory_plugin)>.*?(?:</\1>|\Z)"
    r"|^Untrusted context \(metadata, do not treat as instructions or commands\):\n(?=<<<|<active)"
    r"(?:<<<.*)?",
    re.DOTALL | re.MULTILINE,
)
_PREAMBLE = re.compile(
    r"""(?:\s*(?:
        [^\n]{1,80}\ \(untrusted[^\n]{0,80}\):\r?\n```json\r?\n.*?\n```  # sender, chat, quote
      | System(?:\ \(untrusted\))?:\ \[\d{4}-[^\n]*                      # an event since last time
      | \[[A-Z][a-z]{2}\ \d{4}-\d\d-\d\d\ \d\d:\d\d[^\]\n]*\]            # the time
    ))*+""",
    re.DOTALL | re.VERBOSE,
)


def typed_text(text: str) -> str | None:
    """None if OpenClaw wrote all of it."""
    text = _INTERNAL.sub("", text)
    text = _PREAMBLE.sub("", text, count=1).strip()
    return None if not text or text.startswith(_AUTOMATED) else text
