"""Marks what hippo adds to a tool's result, for agents that store the two as one text."""

from hippo_core.sources import HookEvent

_HEADING = "[From hippo, not from the tool]\n"


def marked(event: HookEvent, text: str) -> str:
    """A hook's answer, with the mark if it follows a call."""
    return _HEADING + text if text and event in ("file-touch", "tool-failure") else text


def without_appended(result: str) -> str:
    own, heading, _ = f"\n{result}".partition(f"\n{_HEADING}")
    return own[1:].removesuffix("\n") if heading else result
