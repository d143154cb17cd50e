"""Decoding the JSON that agents write, a record or a whole file at a time."""

import json
import zlib
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from hippo_core.clock import parse_time
from hippo_core.errors import HippoError
from hippo_core.sources import Cursor, Entry

_MAX_DOCUMENT_BYTES = 256 << 20
_Struct = TypeVar("_Struct", bound=msgspec.Struct)


class UnusableRecordError(Exception):
    """Its message is the cause under which the record is counted."""

    def __init__(self, cause: str = "unknown record") -> None:
        super().__init__(cause)


class Decoder(Generic[_Struct]):
    """Both methods raise `UnusableRecordError`."""

    def __init__(self, kind: type[_Struct]) -> None:
        self._kind = kind
        self._decode = msgspec.json.Decoder(kind).decode

    def decode(self, data: bytes) -> _Struct:
        try:
            return self._decode(data)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            pass
        # Output cut in the middle of a character is common, and msgspec refuses all of the record.
        try:
            value = json.loads(data.decode("utf-8-sig", errors="replace"), strict=False)
        except ValueError:
            raise UnusableRecordError("not JSON") from None
        except RecursionError:
            raise UnusableRecordError("nested too deeply") from None
        return self.convert(value)

    def convert(self, value: object) -> _Struct:
        try:
            return msgspec.convert(value, self._kind, strict=False)
        except (msgspec.ValidationError, UnicodeError):
            raise UnusableRecordError from None


def read_document(path: Path) -> bytes:
    """A transcript that is one JSON value, which cannot be read in pieces."""
    if path.stat().st_size > _MAX_DOCUMENT_BYTES:
        limit = f"{_MAX_DOCUMENT_BYTES >> 20} MiB"
        raise HippoError(f"a one-piece transcript may have {limit} at most; move this one away")
    return path.read_bytes()


def unread_entries(
    entries: Sequence[Entry], cursor: Cursor | None
) -> tuple[Sequence[Entry], Cursor]:
    """What a document has gained since `cursor`, or all of it if its beginning has changed."""
    count = cursor.get("entries", 0) if cursor else 0
    same = cursor and cursor.get("keys") == _checksum(entries[:count])
    reached = {"version": 1, "entries": len(entries), "keys": _checksum(entries)}
    return entries[count:] if same else entries, reached


def _checksum(entries: Sequence[Entry]) -> int:
    return zlib.crc32(ascii([entry.key for entry in entries]).encode())


def time_of(timestamp: str | None) -> datetime | None:
    try:
        return parse_time(timestamp) if timestamp else None
    except ValueError:
        return None


def from_milliseconds(since_epoch: float) -> datetime | None:
    try:
        return datetime.fromtimestamp(since_epoch / 1000, UTC)
    except (ValueError, TypeError, OverflowError, OSError):
        return None
