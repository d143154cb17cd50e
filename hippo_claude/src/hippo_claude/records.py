"""The parts of a transcript's lines that hippo uses. The decoder passes over all the rest."""

import json
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import msgspec

from hippo_agent_kit.decoding import MALFORMED, Decoder, UnusableRecordError
from hippo_agent_kit.json_values import as_object, parse_json


class Part(msgspec.Struct, gc=False):
    """A piece of a tool's result. Images and documents have no text."""

    text: str | None = None


class Block(msgspec.Struct, gc=False):
    type: str = "text"
    text: str | None = None
    id: str | None = None
    name: str | None = None
    input: Any = None
    tool_use_id: str | None = None
    content: str | list[Part] | None = None
    is_error: bool | None = None


class Usage(msgspec.Struct, gc=False):
    input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    output_tokens: int | None = None


class Message(msgspec.Struct, gc=False):
    id: str | None = None
    model: str | None = None
    content: str | list[Block] | None = None
    usage: Usage | None = None
    stop_reason: str | None = None


class Sender(msgspec.Struct, gc=False):
    kind: str | None = None


class Attachment(msgspec.Struct, rename="camel", gc=False):
    type: str | None = None
    prompt: str | list[Block] | None = None
    origin: Sender | None = None
    command_mode: str | None = None
    is_meta: bool | None = None


class Fork(msgspec.Struct, rename="camel", gc=False):
    session_id: str | None = None


class Progress(msgspec.Struct, rename="camel", gc=False):
    agent_id: str | None = None
    message: msgspec.Raw = msgspec.Raw()
    """One of a sub-agent's records. Few are needed, so it stays undecoded."""


class Record(msgspec.Struct, rename="camel", gc=False):
    type: str | None = None
    subtype: str | None = None
    uuid: str | None = None
    session_id: str | None = None
    request_session_id: str | None = None
    forked_from: Fork | None = None
    timestamp: str | None = None
    cwd: str | None = None
    git_branch: str | None = None
    message: Message | None = None
    attachment: Attachment | None = None
    origin: Sender | None = None
    prompt_source: str | None = None
    is_meta: bool | None = None
    is_sidechain: bool | None = None
    is_compact_summary: bool | None = None
    is_api_error_message: bool | None = None
    source_tool_use_id: str | None = msgspec.field(default=None, name="sourceToolUseID")
    plan_content: str | None = None
    tool_denial_kind: str | None = None
    tool_use_result: msgspec.Raw = msgspec.Raw()
    """Mostly a second copy of the result, so it stays undecoded."""
    custom_title: str | None = None
    ai_title: str | None = None
    synthetic: bool | None = None
    operation: str | None = None
    content: str | list[Block] | None = None
    pr_url: str | None = None
    data: Progress | None = None

    @property
    def branch(self) -> str | None:
        """Claude Code writes `HEAD` on a detached head and outside a repository."""
        return None if self.git_branch == "HEAD" else self.git_branch


_Struct = TypeVar("_Struct", bound=msgspec.Struct)
_fields = cache(msgspec.structs.fields)
_CHILDREN: dict[tuple[type, str], type[msgspec.Struct]] = {
    (Record, "message"): Message,
    (Record, "attachment"): Attachment,
    (Record, "data"): Progress,
    (Record, "content"): Block,
    (Message, "content"): Block,
    (Attachment, "prompt"): Block,
    (Block, "content"): Part,
}


class RecordDecoder(Decoder[Record]):
    """A field of an unexpected type costs that field, and not the whole line."""

    def convert(self, value: object) -> Record:
        if not isinstance(value, dict):
            raise UnusableRecordError(MALFORMED)
        return _salvage(Record, value)


DECODER = RecordDecoder(Record)


def outcome_of(record: Record) -> dict[str, Any]:
    """What the record keeps of a call beside the result that the model saw."""
    return as_object(parse_json(bytes(record.tool_use_result).decode(errors="replace")))


def text_of(content: str | list[Block] | None) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(block.text for block in content or () if block.text)


def _salvage(kind: type[_Struct], data: dict[str, Any]) -> _Struct:
    """Build `kind` from those fields of `data` that have a usable type."""
    values = {}
    for field in _fields(kind):
        if (value := data.get(field.encode_name)) is None:
            continue
        if field.type is msgspec.Raw:
            values[field.name] = msgspec.Raw(json.dumps(value).encode())
            continue
        if child := _CHILDREN.get((kind, field.name)):
            value = _salvage_child(child, value)
        with suppress(msgspec.ValidationError, UnicodeError):
            values[field.name] = msgspec.convert(value, field.type, strict=False)
    return kind(**values)


def _salvage_child(kind: type[msgspec.Struct], value: Any) -> Any:
    if kind not in (Block, Part):
        return _salvage(kind, value if isinstance(value, dict) else {"content": value})
    if isinstance(value, str):
        return value
    items = value if isinstance(value, list) else [value]
    return [_salvage(kind, item if isinstance(item, dict) else {"text": item}) for item in items]
