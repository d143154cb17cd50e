"""Turns one record into entries, and decides who wrote each."""

from collections.abc import Iterator
from datetime import datetime

from hippo_agent_kit.calls import FileTools, refusal_entry, result_entry
from hippo_agent_kit.json_values import time_of
from hippo_claude.harness import typed_text, without_reminders
from hippo_claude.records import Block, Record, shell_output
from hippo_core.sources import Entry

TOOLS = FileTools(
    path_arguments=("file_path", "notebook_path"),
    reading={"Read"},
    editing={"Edit", "MultiEdit", "NotebookEdit", "Write"},
)
# Older versions mark a refusal by its words alone.
_REFUSALS = ("The user doesn't want to ", "[Request interrupted by user")


def entries_of(record: Record, key: str) -> Iterator[Entry]:
    """The texts, tool calls and results of a `user`, `assistant` or queued record."""
    if record.attachment and record.type == "attachment":
        content = record.attachment.prompt
    else:
        content = record.message.content if record.message else None
    blocks = [Block(text=content)] if isinstance(content, str) else content or ()
    ts = time_of(record.timestamp)
    for index, block in enumerate(blocks):
        if block.type == "tool_use":
            yield TOOLS.entry(f"{key}:{index}", block.name, block.id, block.input, ts, record.cwd)
        elif block.type == "tool_result":
            yield _result(record, block, f"{key}:{index}", ts)
        elif block.type == "text" and block.text is not None:
            yield _prose(record, block.text, f"{key}:{index}", ts)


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
        return refusal_entry(key, text, ts, has_reason="the user said:" in text)
    return result_entry(key, block.tool_use_id, text, ts, bool(block.is_error))
