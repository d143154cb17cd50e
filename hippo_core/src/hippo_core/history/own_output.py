"""Recognises the tool calls that talk to hippo, whose results are never evidence."""

import re

from hippo_core.lazy import regex
from hippo_core.sources import Entry

_OWN_TOOL = regex(r"(?:^|__|[.:]|^mcp[_-])(?:plugin_hippo_)?hippo[_./:-]")
_OWN_COMMAND = regex(
    r"""(?:^|[;&|(]|\brun |\buvx |-l?c ["']?)[ \t]*"""
    r"""(?:\w+=\S* +)*["']?(?:[^\s;&|(]*/)?hippo["']? +[a-z-]"""
    r"|\.hippo/(?:reports|proposals|receipts|sessions|local/digests)/",
    re.MULTILINE,
)
_SECRETS_COMMAND = regex(r"""hippo\b[^\n;&|]{0,300}?\bsecrets["', ]+(?:set|show)\b""")
_REMEMBER_COMMAND = regex(r"hippo\b[^\n;&|]{0,300}?\bremember\b")
_MARKED_SECRET = regex(r"""\bsecret["']?\s*[:=]\s*["']?(?:true|yes|on|1)\b""", re.IGNORECASE)


def asks_hippo(call: Entry) -> bool:
    """Whether the call's result is hippo's own output, which must never become evidence."""
    if _OWN_TOOL.search(call.tool_name or ""):
        return True
    return not call.edits and "hippo" in call.text and bool(_OWN_COMMAND.search(call.text[:4000]))


def handles_secret(call: Entry) -> bool:
    """Whether the call gives hippo a secret or asks it for one, also by way of the inbox."""
    if "secret" not in call.text:
        return False
    if _OWN_TOOL.search(call.tool_name or "") or any("/inbox/" in path for path in call.edits):
        return bool(_MARKED_SECRET.search(call.text))
    if call.edits:
        return False
    remembers = "--secret" in call.text and _REMEMBER_COMMAND.search(call.text)
    return bool(remembers or _SECRETS_COMMAND.search(call.text))
