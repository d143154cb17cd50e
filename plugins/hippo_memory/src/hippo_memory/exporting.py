"""hippo's own file of memories: a line that names the format, then one memory a line."""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, get_args

from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_memory.memory import Confidence, Memory, Status
from hippo_memory.remembering import draft
from hippo_memory.store import MemoryStore

_FORMAT, _VERSION = "hippo-memories", 1
_ID = re.compile(r"mem_[0-9a-f]{12}")
_MOST = 10**9


def export_text(store: MemoryStore) -> str:
    records = [{"format": _FORMAT, "version": _VERSION}, *(m._asdict() for m in store.memories())]
    return "".join(
        f"{json.dumps(record, ensure_ascii=False, default=clock.format_time)}\n"
        for record in records
    )


def is_export(text: str) -> bool:
    return f'"{_FORMAT}"' in text[:200] and text.lstrip("\ufeff \r\n").startswith("{")


def import_export(store: MemoryStore, text: str, name: str) -> tuple[int, int]:
    """Add all of an export or none of it. Returns how many were new, and how many were there."""
    memories, added = list(_read(text, name)), 0
    with store.writing():
        for memory in memories:
            if not store.get(memory.id):
                store.add(memory)
                added += 1
    return added, len(memories) - added


def _read(text: str, name: str) -> Iterator[Memory]:
    lines = [(at, line) for at, line in enumerate(text.split("\n"), 1) if line.strip()]
    for at, line in lines:
        try:
            record = json.loads(line.removeprefix("\ufeff"))
            if not isinstance(record, dict):
                raise ValueError("not a JSON object")
            if at != lines[0][0]:
                yield _memory(record)
            elif record.get("version") != _VERSION:
                raise HippoError(f"the format's version is not {_VERSION}; upgrade hippo")
        except HippoError as error:
            raise HippoError(f"{name}, line {at}: {error}") from None
        except (ValueError, RecursionError) as error:
            cause = "not JSON" if isinstance(error, json.JSONDecodeError) else error
            raise HippoError(f"{name}, line {at}: {cause}; correct it or export again") from None


def _memory(record: dict[str, Any]) -> Memory:
    def field(key: str, *kinds: type, within: Any = lambda value: True) -> Any:
        value = record.get(key)
        if type(value) not in kinds or (value is not None and not within(value)):
            raise ValueError(f"`{key}` is missing or invalid")
        return value

    def time(key: str) -> datetime:
        moment = clock.parse_time(field(key, str))
        if not 1970 <= moment.year < 9000:
            raise ValueError(f"`{key}` is out of range")
        return moment

    def counter(key: str) -> Any:
        return field(key, int, within=lambda number: 0 <= number <= _MOST)

    return draft(
        field("text", str),
        tags=field("tags", list, within=lambda tags: all(isinstance(tag, str) for tag in tags)),
        pinned=field("pinned", bool),
        confidence=field("confidence", str, within=get_args(Confidence).__contains__),
        reporter=field("reporter", str),
        source=field("source", str),
        session=field("session", str, type(None)),
        created=time("created"),
    )._replace(
        id=field("id", str, within=_ID.fullmatch),
        last_used=time("last_used"),
        half_life_days=field("half_life_days", int, float, within=lambda d: 0.01 <= d <= _MOST),
        retrievals=counter("retrievals"),
        good=counter("good"),
        bad=counter("bad"),
        status=field("status", str, within=get_args(Status).__contains__),
        merged_into=field("merged_into", str, type(None), within=_ID.fullmatch),
    )
