"""The rules by which OpenAI's strict mode refuses a schema, and a server that keeps to them."""

import json

from jsonschema import validate

from support.openai_server import refusal

_KEYWORDS = {
    "object": {"properties", "required", "additionalProperties"},
    "array": {"items", "minItems", "maxItems"},
    "string": {"enum", "minLength", "maxLength", "pattern"},
    "integer": {"enum", "minimum", "maximum"},
    "number": {"enum", "minimum", "maximum"},
    "boolean": {"enum"},
    "null": set(),
}
_DEEPEST = 10


def faults(node, depth=0):
    if depth == 0 and node.get("type") != "object":
        yield "the root must be an object"
    if depth > _DEEPEST:
        yield "too deep"
    if "anyOf" in node:
        firsts = [next(iter(each["properties"])) for each in node["anyOf"] if "properties" in each]
        if len(set(firsts)) < len(firsts):
            yield "alternatives start with the same key"
        for each in node["anyOf"]:
            yield from faults(each, depth)
        return
    if "type" not in node:
        yield "a node has no type"
        return
    yield from node.keys() - {"type", "description"} - _KEYWORDS[node["type"]]
    if node["type"] == "array":
        yield from faults(node.get("items", {}), depth + 1)
    if node["type"] == "object":
        yield from _object_faults(node, depth)


def _object_faults(node, depth):
    if node.get("additionalProperties") is not False:
        yield "an object is open"
    if node.get("required") != list(node["properties"]):
        yield "a key is optional"
    for each in node["properties"].values():
        yield from faults(each, depth + 1)


def enforcing(answer):
    """Turns what `answer(body)` returns into the only form that the schema lets a model write."""

    def respond(body):
        named = body["response_format"]["json_schema"]
        schema = named["schema"]
        if found := list(faults(schema)) if named.get("strict") else ["not strict"]:
            return refusal(400, f"Invalid schema: {found}")
        value = json.loads(json.dumps(answer(body)))
        value = _filled(value if isinstance(value, dict) else {"reply": value}, schema)
        validate(value, schema)
        return json.dumps(value)

    return respond


def _filled(value, schema):
    for node in schema.get("anyOf", [schema]):
        if isinstance(value, list) and node["type"] == "array":
            return [_filled(item, node["items"]) for item in value]
        if isinstance(value, dict) and value.keys() <= node.get("properties", {}).keys():
            return {key: _filled(value.get(key), each) for key, each in node["properties"].items()}
    return value
