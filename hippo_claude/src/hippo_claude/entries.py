"""Turns one record into entries, and decides who wrote each."""

from datetime import datetime
from typing import Any

from hippo_agent_kit.call_text import absolute_paths, describe_call
from hippo_claude.harness import typed_text, without_reminders
from hippo_claude.records import Block, Record, shell_output
from hippo_core.clock import parse_time
from hippo_core.sources import Entry
from hippo_core.storage import Origin

_EDITING_TOOLS = frozenset({"Edit", "MultiEdit", "NotebookEdit", "Write"})
_SUBJECTS = ("command", "file_path", "notebook_path")
# Older versions mark a refusal by its words alone.
_REFUSALS = ("The user doesn't want to ", "[Request interrupted by user")


def entries_of(record: Record, key: str) -> list[Entry]:
    """The texts, tool calls and results of a `user`, `assistant` or queued record."""
    if record.attachment and record.type == "attachment":
        content = record.attachment.prompt
    else:
        content = record.message.content if record.message else None
    blocks = [Block(text=content)] if isinstance(content, str) else content or ()
    ts = _time(record.timestamp)
    entries = []
    for index, block in enumerate(blocks):
        if block.type == "tool_use":
            entries.append(_call(record, block, f"{key}:{index}", ts))
        elif block.type == "tool_result":
            entries.append(_result(record, block, f"{key}:{index}", ts))
        elif block.type == "text" and block.text is not None:
            entries.append(_prose(record, block.text, f"{key}:{index}", ts))
    return entries


def _time(timestamp: str | None) -> datetime | None:
    try:
        return parse_time(timestamp) if timestamp else None
    except ValueError:
        return None


def _prose(record: Record, text: str, key: str, ts: datetime | None) -> Entry:
    if record.type == "assistant":
        by_harness = record.is_api_error_message or (
            record.message and record.message.model == "<synthetic>"
        )
        return Entry(key, "assistant", "system" if by_harness else "agent", text, ts)
    typed = None if _is_marked_as_harness(record) else typed_text(text)
    if typed is None:
        return Entry(key, "user", "system", text, ts)
    return Entry(key, "user", "agent" if record.is_sidechain else "human", typed, ts)


def _is_marked_as_harness(record: Record) -> bool:
    queued = record.attachment
    if queued and (queued.is_meta or queued.command_mode not in (None, "prompt")):
        return True
    sender = queued.origin if queued else record.origin
    return bool(
        record.is_meta
        or record.is_compact_summary
        or record.prompt_source == "system"
        or (sender and sender.kind not in (None, "human"))
    )


def _call(record: Record, block: Block, key: str, ts: datetime | None) -> Entry:
    arguments = block.input if isinstance(block.input, dict) else {"input": block.input}
    subject = _subject(arguments)
    named = [arguments[subject]] if subject and subject != "command" else []
    paths = absolute_paths(named, record.cwd)
    return Entry(
        key,
        "tool_use",
        "agent",
        call_text(arguments),
        ts,
        tool_name=block.name,
        call_id=block.id,
        reads=paths if block.name == "Read" else (),
        edits=paths if block.name in _EDITING_TOOLS else (),
    )


def call_text(arguments: dict[str, Any]) -> str:
    subject = _subject(arguments)
    others = {name: value for name, value in arguments.items() if name != subject}
    return describe_call(arguments[subject] if subject else "", others)


def _subject(arguments: dict[str, Any]) -> str | None:
    return next((name for name in _SUBJECTS if isinstance(arguments.get(name), str)), None)


def _result(record: Record, block: Block, key: str, ts: datetime | None) -> Entry:
    if isinstance(block.content, str):
        text = without_reminders(block.content)
    else:
        text = "\n".join(
            filter(None, (without_reminders(p.text or "") for p in block.content or ()))
        )
    if text.startswith("<persisted-output>"):
        text = shell_output(record) or text
    if block.is_error and (record.tool_denial_kind or text.startswith(_REFUSALS)):
        # The tool neither failed nor ran, so this answers no call and the call's files never count.
        # A refusal is boilerplate unless the person gave a reason.
        origin: Origin = "tool" if "the user said:" in text else "system"
        return Entry(key, "tool_result", origin, text, ts)
    failed = bool(block.is_error)
    return Entry(key, "tool_result", "tool", text, ts, call_id=block.tool_use_id, failed=failed)
