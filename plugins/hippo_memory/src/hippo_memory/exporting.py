"""hippo's own file of memories: a line that names the format, then one memory a line."""

import json
import re
from datetime import datetime
from typing import Any

from attrs import asdict, frozen

from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_core.records import ImpossibleError, read_record, read_values
from hippo_memory.memory import Confidence, Memory, Status
from hippo_memory.remembering import draft
from hippo_memory.store import MemoryStore

_FORMAT, _VERSION = "hippo-memories", 1
_ID = re.compile(r"mem_[0-9a-f]{12}")
_MOST = 10**9
_REMEDY = "correct it or export again"


@frozen(kw_only=True)
class _Line:
    """An exported memory. `Any` keeps the reader from converting a value of the wrong type."""

    id: str
    text: str
    created: datetime
    last_used: datetime
    half_life_days: Any
    tags: Any
    pinned: Any
    confidence: Confidence
    reporter: str
    source: str
    session: str | None = None
    retrievals: int
    good: int
    bad: int
    status: Status
    merged_into: str | None = None

    def __attrs_post_init__(self) -> None:
        days, tags = self.half_life_days, self.tags
        checks = {
            "id": _ID.fullmatch(self.id),
            "merged_into": self.merged_into is None or _ID.fullmatch(self.merged_into),
            "half_life_days": type(days) in (int, float) and 0.01 <= days <= _MOST,
            "tags": isinstance(tags, list) and all(isinstance(tag, str) for tag in tags),
            "pinned": isinstance(self.pinned, bool),
            **{key: 1970 <= getattr(self, key).year < 9000 for key in ("created", "last_used")},
            **{key: 0 <= getattr(self, key) <= _MOST for key in ("retrievals", "good", "bad")},
        }
        for key, holds in checks.items():
            if not holds:
                raise ImpossibleError(f"`{key}` is invalid")


def export_text(store: MemoryStore) -> str:
    records = [{"format": _FORMAT, "version": _VERSION}, *(m._asdict() for m in store.memories())]
    return "".join(
        f"{json.dumps(record, ensure_ascii=False, default=clock.format_time)}\n"
        for record in records
    )


def is_export(text: str) -> bool:
    return f'"{_FORMAT}"' in text[:200] and text.lstrip().startswith("{")


def import_export(store: MemoryStore, text: str, name: str) -> tuple[int, int]:
    """Add all of an export or none of it. Returns how many were new, and how many were there."""
    numbered = enumerate(text.encode().split(b"\n"), 1)
    header, *lines = ((line, f"{name}, line {at}") for at, line in numbered if line.strip())
    read_values(*header, version=_VERSION, remedy=_REMEDY)
    memories, added = [_memory(*line) for line in lines], 0
    with store.writing():
        for memory in memories:
            if not store.get(memory.id):
                store.add(memory)
                added += 1
    return added, len(memories) - added


def _memory(data: bytes, place: str) -> Memory:
    line = read_record(_Line, data, place, remedy=_REMEDY)
    try:
        clean = draft(
            line.text,
            tags=line.tags,
            reporter=line.reporter,
            source=line.source,
            session=line.session,
        )
    except HippoError as error:
        raise HippoError(f"{place}: {error}") from None
    # A file can hold anything, so its texts are redacted and bounded like any other.
    texts = {key: getattr(clean, key) for key in ("text", "tags", "reporter", "source", "session")}
    return Memory(**asdict(line) | texts)
