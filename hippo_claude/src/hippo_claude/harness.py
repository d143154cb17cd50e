"""Tells the text that Claude Code writes in a person's name from what the person typed."""

import re

_OPENINGS = (
    "<bash-",
    "<command-message>",
    "<command-name>",
    "<ide_",
    "<local-command-",
    "<task-notification>",
    "<user-prompt-submit-hook>",
    "[Request interrupted",
    "This session is being continued",
)
_EDITOR_NOTES = re.compile(r"(?:<(ide_\w+)>.*?</\1>\s*)+", re.DOTALL)
_OPEN, _CLOSE = "<system-reminder>", "</system-reminder>"


def typed_text(text: str) -> str | None:
    """A prompt without the harness's additions, or None if the harness wrote all of it."""
    typed = without_reminders(text)
    if notes := _EDITOR_NOTES.match(typed):
        typed = typed[notes.end() :]
    if typed.lstrip().startswith(_OPENINGS) or (text and not typed):
        return None
    return typed


def without_reminders(text: str) -> str:
    """Drop reminders that open or close the text or stand on lines of their own.

    One in the middle of a line is being quoted, by a person or by a file.
    """
    if _OPEN not in text:
        return text
    text = text.strip("\r\n")
    kept, kept_from, end = [], 0, 0
    while (close := text.find(_CLOSE, end)) >= 0:
        start, end = text.rfind(_OPEN, end, close), close + len(_CLOSE)
        if start < 0:
            continue
        own_lines = text[start - 1] == "\n" and text.startswith(("\n", "\r"), end)
        if own_lines or start == kept_from or end == len(text):
            kept.append(text[kept_from:start])
            kept_from = end
    kept.append(text[kept_from:])
    return "\n".join(part.strip("\r\n").rstrip() for part in kept if part.strip())
