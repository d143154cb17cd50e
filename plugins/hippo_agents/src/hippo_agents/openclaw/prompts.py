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
_QUEUE = "[Queued messages while agent was busy]"
_QUEUED = re.compile(r"^---\nQueued #\d+(?: \(from .*\))?\n", re.MULTILINE)
_SKILL = re.compile(r'\AUse the "[^"\n]+" skill for this request\.(?:\n\nUser input:\n|\Z)')


def typed_text(text: str) -> str | None:
    """None if OpenClaw wrote all of it."""
    text = _without_preamble(_INTERNAL.sub("", text))
    # What a person sends while the agent works arrives as one message, each with its preamble.
    messages = (
        map(_without_preamble, _QUEUED.split(text)[1:]) if text.startswith(_QUEUE) else [text]
    )
    typed = (_SKILL.sub("", each) for each in messages if not each.startswith(_AUTOMATED))
    return "\n\n".join(filter(None, typed)) or None


def _without_preamble(text: str) -> str:
    return _PREAMBLE.sub("", text, count=1).strip()
