"""Turns one message into entries, and decides who wrote each."""

from datetime import datetime
from typing import Any

from attrs import define, field

from hippo_agent_kit.calls import reply_entry, result_entry
from hippo_agent_kit.decoding import UnusableRecordError
from hippo_agent_kit.json_values import as_object
from hippo_agents.file_tools import TOOLS
from hippo_agents.openclaw.prompts import typed_text
from hippo_agents.openclaw.records import Message
from hippo_agents.openclaw.stores import Details
from hippo_agents.pi.events import UNUSED_ROLES, answer_entries
from hippo_agents.pi.records import Block
from hippo_core.sources import Entry
from hippo_core.storage import Origin

_REMEMBERED_CALLS = 50
_QUESTION = "ask_user"


@define
class Calls:
    """Ids of recent calls that stand for other calls."""

    wrappers: list[str] = field(factory=list)
    """Calls of `tool_call`, which are stored as calls of the tool that they name."""
    echoes: list[str] = field(factory=list)
    """Scripts that called hippo, so that their output may be hippo's."""
    questions: list[str] = field(factory=list)
    """Calls that ask a person, directly or through `tool_call`."""


def entries_of(
    message: Message, key: str, ts: datetime | None, cwd: str | None, session: Details, calls: Calls
) -> list[Entry]:
    if message.role == "assistant":
        # Under its own name, OpenClaw records notices and copies of the replies it delivered.
        origin: Origin = "system" if message.provider == "openclaw" else "agent"
        return answer_entries(
            message, key, ts, origin, lambda block, own: _call(block, own, ts, cwd, calls)
        )
    text = message.text
    if message.role == "user":
        return [_prompt(message, text, key, ts, session.user)] if text else []
    if message.role == "toolResult":
        is_reply = session.is_private and message.tool_call_id in calls.questions
        words = _answers(as_object(message.details)) if is_reply else ""
        reply = [reply_entry(key, _QUESTION, words, ts)] if words else []
        return [_result(message, text, key, ts, calls), *reply]
    if message.custom_type == "openclaw.nested-tool.v1":
        return _nested(as_object(message.details), key, ts, cwd, calls)
    if message.role == "system" or message.role in UNUSED_ROLES:
        return []
    raise UnusableRecordError


def _prompt(message: Message, text: str, key: str, ts: datetime | None, user: Origin) -> Entry:
    kind = message.provenance.kind if message.provenance else None
    if kind not in (None, "external_user") or (typed := typed_text(text)) is None:
        is_task = user == "agent" and "[Subagent Context]" in text[:200]
        return Entry(key, "user", "agent" if is_task else "system", text, ts)
    # Anybody can write in a group chat, and only the owner's word carries a person's weight.
    is_guest = user == "human" and message.marks and message.marks.sender_is_owner is False
    return Entry(key, "user", "tool" if is_guest else user, typed, ts)


def _call(block: Block, key: str, ts: datetime | None, cwd: str | None, calls: Calls) -> Entry:
    name, arguments, id = block.name or "", block.arguments, block.id or ""
    if name == "tool_call" and isinstance(inner := as_object(arguments).get("id"), str):
        name, arguments = inner.rpartition(":")[2], arguments.get("args")
        _remember(calls.wrappers, id)
    if name == _QUESTION:
        _remember(calls.questions, id)
    return TOOLS.entry(key, name, id, arguments, ts, cwd)


def _result(message: Message, text: str, key: str, ts: datetime | None, calls: Calls) -> Entry:
    id, details = message.tool_call_id, as_object(message.details)
    if id in calls.wrappers and (inner := as_object(details.get("result"))):
        text, details = _text(inner) or text, as_object(inner.get("details"))
    origin: Origin = "system" if id in calls.echoes else "tool"
    failed = bool(message.is_error) or _failed(details)
    return Entry(key, "tool_result", origin, text, ts, call_id=id, failed=failed)


def _answers(details: dict[str, Any]) -> str:
    details = as_object(as_object(details.get("result")).get("details")) or details
    answers = as_object(as_object(details.get("answers")).get("answers")).values()
    lists = (each for each in answers if isinstance(each, list))
    return "\n".join(word for each in lists for word in each if word and isinstance(word, str))


def _nested(
    call: dict[str, Any], key: str, ts: datetime | None, cwd: str | None, calls: Calls
) -> list[Entry]:
    """A call that a script made."""
    parent, name = str(call.get("parentToolCallId")), str(call.get("toolName"))
    if parent in calls.wrappers:
        return []
    if name.startswith("hippo_"):
        _remember(calls.echoes, parent)
    result = as_object(call.get("result"))
    failed = bool(call.get("isError")) or _failed(as_object(result.get("details")))
    return [
        TOOLS.entry(key, name, key, call.get("input"), ts, cwd),
        result_entry(f"{key}:result", key, _text(result), ts, failed),
    ]


def _failed(details: dict[str, Any]) -> bool:
    """A command that exits with an error is not marked as one."""
    return bool(details.get("exitCode")) or details.get("status") in ("error", "failed")


def _text(result: dict[str, Any]) -> str:
    blocks = result.get("content")
    texts = (as_object(block).get("text") for block in blocks) if isinstance(blocks, list) else ()
    return "\n".join(text for text in texts if isinstance(text, str))


def _remember(ids: list[str], id: str) -> None:
    ids.append(id)
    del ids[:-_REMEMBERED_CALLS]
