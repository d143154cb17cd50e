"""Puts a schema into the subset that OpenAI's strict mode enforces, and a reply back out of it.

That subset has an object at the root, a type on each node, and closed objects whose keys are all
required. So another root is wrapped, and a key that may be left out may be null instead.
"""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

Schema = Mapping[str, Any]

WRAPPER = "reply"
_RANGE = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
_LIMITS = {
    "string": ("minLength", "maxLength", "pattern"),
    "array": ("minItems", "maxItems"),
    "integer": _RANGE,
    "number": _RANGE,
}
_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}
_SHAPING = {"$ref", "allOf", "oneOf", "if", "patternProperties", "prefixItems"}
_JSON_START = re.compile(r'\[\s*\{|\{\s*"')


class _InexpressibleError(Exception):
    """A strict form would forbid replies that the caller wants."""


def wrapped(schema: Schema) -> Schema:
    if schema.get("type") == "object":
        return schema
    return {"type": "object", "required": [WRAPPER], "properties": {WRAPPER: schema}}


def strict(schema: Schema) -> Schema | None:
    """None where there is no such form. What it drops, such as `not`, the caller still checks."""
    try:
        return _node(wrapped(schema))
    except _InexpressibleError:
        return None


def _node(schema: Any, *, optional: bool = False) -> dict[str, Any]:
    choices = list(_choices(schema))
    if optional and not any(choice["type"] == "null" for choice in choices):
        choices.append({"type": "null"})
    node = choices[0] if len(choices) == 1 else {"anyOf": choices}
    return node | {key: schema[key] for key in ("description",) if key in schema}


def _choices(schema: Any) -> Iterator[dict[str, Any]]:
    """The alternatives that the schema allows, each of one type."""
    if not isinstance(schema, Mapping) or _SHAPING & schema.keys():
        raise _InexpressibleError
    if "anyOf" in schema:
        if "type" in schema:
            raise _InexpressibleError
        for branch in schema["anyOf"]:
            yield from _choices(branch)
    elif values := [schema["const"]] if "const" in schema else schema.get("enum"):
        for kind in dict.fromkeys(map(type, values)):
            if kind not in _TYPES:
                raise _InexpressibleError
            listed = {"enum": [value for value in values if type(value) is kind]}
            yield {"type": _TYPES[kind]} | ({} if _TYPES[kind] == "null" else listed)
    elif kinds := _types(schema):
        yield from (_typed(schema, kind) for kind in kinds)
    else:
        raise _InexpressibleError


def _types(schema: Schema) -> list[str]:
    kinds = schema.get("type", ())
    return [kinds] if isinstance(kinds, str) else list(kinds)


def _typed(schema: Schema, kind: str) -> dict[str, Any]:
    node = {"type": kind} | {key: schema[key] for key in _LIMITS.get(kind, ()) if key in schema}
    if kind == "array":
        return node | {"items": _node(schema.get("items"))}
    if kind != "object":
        return node
    keys, required = schema.get("properties", {}), set(schema.get("required", ()))
    if not keys or required - keys.keys() or schema.get("additionalProperties"):
        raise _InexpressibleError
    properties = {key: _node(keys[key], optional=key not in required) for key in keys}
    return node | {"properties": properties, "required": list(keys), "additionalProperties": False}


def restored(text: str, schema: Schema, *, is_strict: bool) -> str:
    """The reply as `schema` has it. What does not fit is left for the caller to judge.

    A server may take a schema and ignore it, so a code fence or prose can surround the JSON.
    """
    pieces, position = [], 0
    while start := _JSON_START.search(text, position):
        try:
            given, end = json.JSONDecoder(strict=False).raw_decode(text, start.start())
        except (ValueError, RecursionError):
            break
        is_wrapped = schema.get("type") != "object" and isinstance(given, dict) and WRAPPER in given
        value = given[WRAPPER] if is_wrapped else given
        value = _without_stand_ins(value, schema) if is_strict else value
        written = text[start.start() : end]
        pieces += [
            text[position : start.start()],
            written if value == given else json.dumps(value, ensure_ascii=False),
        ]
        position = end
    return "".join(pieces) + text[position:]


def _without_stand_ins(value: Any, schema: Schema) -> Any:
    """Drops each null that stands for a key that was left out."""
    for branch in _branches(schema):
        if isinstance(value, list) and "array" in _types(branch):
            return [_without_stand_ins(item, branch["items"]) for item in value]
        if (
            isinstance(value, dict)
            and value.keys() <= (keys := branch.get("properties", {})).keys()
        ):
            required = branch.get("required", ())
            return {
                key: _without_stand_ins(item, keys[key])
                for key, item in value.items()
                if item is not None or key in required or _takes_null(keys[key])
            }
    return value


def _branches(schema: Schema) -> list[Schema]:
    if "anyOf" not in schema:
        return [schema]
    return [inner for branch in schema["anyOf"] for inner in _branches(branch)]


def _takes_null(schema: Schema) -> bool:
    return any(choice["type"] == "null" for choice in _choices(schema))
