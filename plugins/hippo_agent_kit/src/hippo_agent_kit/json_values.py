"""Takes values out of JSON that another program wrote. A value of the wrong type is no error."""

import json
from datetime import UTC, datetime
from typing import Any

from hippo_core.clock import parse_time


def parse_json(text: str | bytes) -> Any:
    """The value, or None if this is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def as_object(value: object) -> dict[str, Any]:
    """The value if it is an object, or else an empty one."""
    return value if isinstance(value, dict) else {}


def text_at(values: object, key: str) -> str:
    """The string under an object's `key`, or else ""."""
    value = as_object(values).get(key)
    return value if isinstance(value, str) else ""


def list_at(values: object, key: str) -> list[Any]:
    """The list under an object's `key`, or else an empty one."""
    value = as_object(values).get(key)
    return value if isinstance(value, list) else []


def count_at(values: object, key: str) -> int:
    """The positive whole number under an object's `key`, or else 0."""
    value = as_object(values).get(key)
    return value if type(value) is int and value > 0 else 0


def time_of(timestamp: str | float | None) -> datetime | None:
    """The time that an ISO 8601 text or a number of milliseconds since 1970 gives, or None."""
    try:
        if isinstance(timestamp, str):
            return parse_time(timestamp)
        return None if timestamp is None else datetime.fromtimestamp(timestamp / 1000, UTC)
    except (ValueError, TypeError, OverflowError, OSError):
        return None
