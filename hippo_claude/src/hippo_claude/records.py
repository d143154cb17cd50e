"""The parts of a transcript's lines that hippo uses. The decoder passes over all the rest."""

from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import msgspec

from hippo_agent_kit.decoding import Decoder, UnusableRecordError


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


class Sender(msgspec.Struct, gc=False):
    kind: str | None = None


class Attachment(msgspec.Struct, rename="camel", gc=False):
    type: str | None = None
    prompt: str | list[Block] | None = None
    origin: Sender | None = None
    command_mode: str | None = None
    is_meta: bool | None = None


class Record(msgspec.Struct, rename="camel", gc=False):
    type: str | None = None
    uuid: str | None = None
    session_id: str | None = None
    request_session_id: str | None = None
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
    tool_denial_kind: str | None = None
    tool_use_result: msgspec.Raw = msgspec.Raw()
    """Mostly a second copy of the result, so it stays undecoded."""
    custom_title: str | None = None
    ai_title: str | None = None
    synthetic: bool | None = None


class _ShellOutput(msgspec.Struct):
    stdout: str
    stderr: str = ""


_Struct = TypeVar("_Struct", bound=msgspec.Struct)
_fields = cache(msgspec.structs.fields)
_CHILDREN: dict[tuple[type, str], type[msgspec.Struct]] = {
    (Record, "message"): Message,
    (Record, "attachment"): Attachment,
    (Message, "content"): Block,
    (Attachment, "prompt"): Block,
    (Block, "content"): Part,
}


class RecordDecoder(Decoder[Record]):
    """A field of an unexpected type costs that field, and not the whole line."""

    def convert(self, value: object) -> Record:
        if not isinstance(value, dict):
            raise UnusableRecordError
        return _salvage(Record, value)


def shell_output(record: Record) -> str | None:
    """What a command printed, as the record keeps it beside the result that the model saw."""
    try:
        output = msgspec.json.decode(record.tool_use_result, type=_ShellOutput)
    except (msgspec.DecodeError, UnicodeError):
        return None
    return "\n".join(filter(None, (output.stdout, output.stderr)))


def _salvage(kind: type[_Struct], data: dict[str, Any]) -> _Struct:
    """Build `kind` from those fields of `data` that have a usable type."""
    values = {}
    for field in _fields(kind):
        if (value := data.get(field.encode_name)) is None:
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
