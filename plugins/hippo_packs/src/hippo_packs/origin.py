"""`origin.json`: where a copy came from, and what it looked like when it arrived."""

import json
from collections.abc import Mapping
from typing import Any

from attrs import asdict, frozen

from hippo_core.errors import HippoError
from hippo_packs.documents import PROTOCOL, TEXT, schema_problems, table
from hippo_packs.sources import Source

_OPTIONAL_TEXT = {"type": ["string", "null"]}
SOURCE_SCHEMA = table(
    {"kind": {"enum": ["path", "git", "first-party"]}, "location": TEXT},
    folder=TEXT,
    ref=_OPTIONAL_TEXT,
    commit=_OPTIONAL_TEXT,
)
_SCHEMA = table(
    {
        "protocol": {"const": PROTOCOL, "description": f"{PROTOCOL}; a newer one needs an upgrade"},
        "source": SOURCE_SCHEMA,
        "files": {"type": "object", "additionalProperties": TEXT},
        "review": {"type": "object"},
    }
)


@frozen
class Origin:
    source: Source
    files: Mapping[str, str]
    """The SHA-256 of each of the source's files, which later comparisons start from."""
    review: Mapping[str, Any]

    def dump(self) -> bytes:
        values = {"protocol": PROTOCOL, **asdict(self)}
        return f"{json.dumps(values, indent=2, ensure_ascii=False)}\n".encode()


def parse_origin(data: bytes, file: str) -> Origin:
    values = parse_json(data, _SCHEMA, file, "restore it from git, or remove it")
    return Origin(Source(**values["source"]), values["files"], values["review"])


def parse_json(data: bytes, schema: Mapping[str, Any], file: object, remedy: str) -> Any:
    try:
        values = json.loads(data)
        problems = schema_problems(values, schema)
    except (ValueError, RecursionError) as fault:
        problems = [str(fault)]
    if problems and problems[0].endswith("upgrade hippo"):
        raise HippoError(f"{file}: {problems[0]}")
    if problems:
        raise HippoError(f"{file} cannot be read ({problems[0]}); {remedy}")
    return values
