"""Reads a pack's TOML files, each checked by a schema."""

import re
from collections.abc import Mapping
from typing import Any

from hippo_core.records import PROTOCOL, NewerFormatError, check_version
from hippo_core.settings import load_toml
from hippo_packs.contents import Finding, error

TEXT = {"type": "string"}
TEXTS = {"type": "array", "items": TEXT}


def table(required: Mapping[str, Any], **optional: Any) -> dict[str, Any]:
    """The schema of a table that has these keys and no other."""
    return {
        "type": "object",
        "required": list(required),
        "additionalProperties": False,
        "properties": {**required, **optional},
    }


def read_toml(
    file: str, text: str, schema: Mapping[str, Any]
) -> tuple[dict[str, Any], list[Finding]]:
    try:
        values = load_toml(text)
        # A misspelt protocol is left to the schema, which says what to write.
        if re.fullmatch(r"HIPPO_V[1-9]\d*", str(values.get("protocol"))):
            check_version(values["protocol"], PROTOCOL, "it")
    except NewerFormatError as fault:
        return {}, [error(file, str(fault))]
    except ValueError as fault:
        return {}, [error(file, f"it is not valid TOML: {fault}")]
    return values, [error(file, problem) for problem in schema_problems(values, schema)]


def schema_problems(values: object, schema: Mapping[str, Any]) -> list[str]:
    """A schema's `description`, where it has one, says what a value must be."""
    from jsonschema import Draft202012Validator

    problems = []
    for fault in Draft202012Validator(schema).iter_errors(values):
        wanted = fault.schema.get("description") if isinstance(fault.schema, dict) else None
        problem = f"must be {wanted}" if wanted else fault.message[-200:]
        problems.append(f"{'.'.join(map(str, fault.path))}: {problem}".removeprefix(": "))
    return list(dict.fromkeys(problems))
