"""A chat as it stands: one JSON value, or a log of the changes to one."""

from collections import Counter
from io import BytesIO
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from hippo_agent_kit.decoding import MALFORMED, NOT_JSON, Decoder, UnusableRecordError
from hippo_agent_kit.json_values import list_at
from hippo_core.files import read_within
from hippo_core.jsonl import records_on
from hippo_core.sources import UNKNOWN_RECORD

_MAX_MEBIBYTES = 256
_SNAPSHOT, _SET, _PUSH, _DELETE = range(4)


class Chat(Struct, rename="camel", gc=False):
    requests: list[Any]
    creation_date: Any = None
    custom_title: Any = None
    repo_data: Any = None
    working_directory: Any = None


class _Change(Struct, gc=False):
    kind: int
    path: list[str | int] = field(default_factory=list, name="k")
    value: Any = field(default=None, name="v")
    kept: int | None = field(default=None, name="i")
    """How many of a list's items stay in front of those that are pushed."""


def load(path: Path, skipped: Counter[str]) -> Chat:
    """What cannot be used is counted in `skipped`."""
    data, decoder = read_within(path, _MAX_MEBIBYTES), Decoder(Chat)
    try:
        if path.suffix == ".json":
            return decoder.decode(data) if data.strip() else Chat([])
        state = _replayed(data, skipped)
        return Chat([]) if state is None else decoder.convert(state)
    except UnusableRecordError as error:
        skipped[str(error)] += 1
        return Chat([])


def objects_at(values: object, key: str) -> list[dict[str, Any]]:
    return [item for item in list_at(values, key) if isinstance(item, dict)]


def _replayed(data: bytes, skipped: Counter[str]) -> Any:
    decode, holder = Decoder(_Change).decode, [None]
    for line in BytesIO(data):
        try:
            if not line.isspace():
                _apply(decode(line), holder)
        except UnusableRecordError as error:
            if not line.endswith(b"\n"):
                break  # It is still being written.
            records, torn = records_on(line) if str(error) == NOT_JSON else ([], 1)
            if torn or not records:
                skipped[str(error)] += 1
            for record in records:
                try:
                    _apply(decode(record), holder)
                except UnusableRecordError as inner:
                    skipped[str(inner)] += 1
    return holder[0]


def _apply(change: _Change, holder: list[Any]) -> None:
    if change.kind not in (_SNAPSHOT, _SET, _PUSH, _DELETE):
        raise UnusableRecordError(f"{UNKNOWN_RECORD} {change.kind}")
    if change.kind != _SNAPSHOT and not change.path:
        raise UnusableRecordError(MALFORMED)
    *way, last = [0, *change.path]
    parent: Any = holder
    try:
        for step in way:
            parent = parent[step]
        if change.kind == _PUSH:
            items = (parent.get(last) if isinstance(parent, dict) else parent[last]) or []
            parent[last] = items[: change.kept] + (change.value or [])
        else:
            parent[last] = change.value
    except (LookupError, TypeError):
        raise UnusableRecordError(MALFORMED) from None
