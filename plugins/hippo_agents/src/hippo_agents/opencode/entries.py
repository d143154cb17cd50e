"""Turns one part of a message into entries, and decides who wrote each."""

import re
from datetime import datetime

from hippo_agent_kit.calls import refusal_entry, result_entry
from hippo_agent_kit.decoding import UnusableRecordError
from hippo_agents.file_tools import TOOLS
from hippo_agents.opencode.records import Message, Part, State
from hippo_core.sources import Entry
from hippo_core.storage import Origin

_UNUSED = frozenset(
    {"agent", "compaction", "file", "patch", "reasoning", "retry", "snapshot"}
    | {"step-finish", "step-start"}
)
# `opencode run` quotes each argument that holds a space.
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\n?', re.DOTALL)
_REMINDER = re.compile(r"(?:(?<!\s)\s+)?<system-reminder>.*?(?:</system-reminder>|\Z)", re.DOTALL)
_NEVER_RAN = (
    "The user rejected permission",
    "The user dismissed this question",
    "The user has specified a rule",
    "Tool execution aborted",
)


def is_unfinished(part: Part) -> bool:
    if part.type == "tool":
        return part.state.status in ("pending", "running")
    return part.type == "text" and part.time is not None and part.time.end is None


def entries_of(
    message: Message, part: Part, key: str, ts: datetime | None, cwd: str | None, user: Origin
) -> list[Entry]:
    """`user` is who writes this session's prompts."""
    if part.type == "tool":
        if part.state.status == "pending":
            return []
        call = TOOLS.entry(key, part.tool, key, part.state.input, ts, cwd)
        return [call] if part.state.status == "running" else [call, _result(part.state, key, ts)]
    if part.type == "subtask":
        return [Entry(key, "user", "system", part.prompt or "", ts)]
    if part.type in _UNUSED:
        return []
    if part.type != "text":
        raise UnusableRecordError
    if not part.text:
        return []
    injected = part.synthetic or part.ignored or message.summary is True
    if message.role == "assistant":
        return [Entry(key, "assistant", "system" if injected else "agent", part.text, ts)]
    if injected or not (typed := _REMINDER.sub("", part.text)):
        return [Entry(key, "user", "system", part.text, ts)]
    if (quoted := _QUOTED.fullmatch(typed)) and " " in typed:
        typed = quoted[1].replace('\\"', '"')
    return [Entry(key, "user", user, typed, ts)]


def _result(state: State, call: str, ts: datetime | None) -> Entry:
    key, text = f"{call}:result", state.error or _REMINDER.sub("", state.output or "")
    interrupted = state.metadata and state.metadata.interrupted
    if state.status == "error" and (
        interrupted or text.removeprefix("Error: ").startswith(_NEVER_RAN)
    ):
        return refusal_entry(key, text, ts, has_reason="feedback:" in text)
    failed = state.status == "error" or bool(state.metadata and state.metadata.exit != 0)
    return result_entry(key, call, text, ts, failed)
