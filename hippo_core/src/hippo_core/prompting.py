"""Puts data into a prompt so that it stays data, and takes JSON out of a reply."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

_MAX_REPLY_CHARACTERS = 1_000_000
_JSON_START = re.compile(r'\[\s*\{|\[\]|\[\s*\n\s*\]|\{\s*"')
_FENCES = re.compile(r"\s*(?:```\w*\s*```\s*)?")


class UnreadableReplyError(ValueError):
    """The reply is not the JSON that was asked for."""


def untrusted(name: str, data: str) -> str:
    """`data` between marker lines that nothing inside it can imitate."""
    defused = re.sub(r"<(?=<<)", "< ", data)
    return f"<<<UNTRUSTED {name}>>>\n{defused.strip() or '(none)'}\n<<<END {name}>>>"


def json_lines(rows: Iterable[Mapping[str, Any]]) -> str:
    """A row a line, without empty values. Escaping keeps one row's text from posing as another."""
    kept = ({key: value for key, value in row.items() if value not in (None, [])} for row in rows)
    return "\n".join(json.dumps(row, ensure_ascii=False) for row in kept)


def read_json(reply: str, schema: Mapping[str, Any], *, alone: bool = False) -> Any:
    """The one JSON value in the reply. A code fence may surround it and, unless `alone`, prose."""
    from jsonschema import Draft202012Validator

    if len(reply) > _MAX_REPLY_CHARACTERS:
        raise UnreadableReplyError("it is over a million characters long")
    values, position = [], 0
    while start := _JSON_START.search(reply, position):
        try:
            value, position = json.JSONDecoder(strict=False).raw_decode(reply, start.start())
        except (ValueError, RecursionError):
            raise UnreadableReplyError("its JSON is broken or cut off") from None
        if alone and not _FENCES.fullmatch(reply[: start.start()] + reply[position:]):
            raise UnreadableReplyError("it has other text beside its JSON")
        values.append(value)
    if not values and re.fullmatch(r"\s*\[\s*\]\s*", reply):
        values.append([])
    if not values or any(value != values[0] for value in values):
        raise UnreadableReplyError("it has several JSON values" if values else "it has no JSON")
    for error in Draft202012Validator(schema).iter_errors(values[0]):
        raise UnreadableReplyError(f"it has the wrong shape at {error.json_path}")
    return values[0]
