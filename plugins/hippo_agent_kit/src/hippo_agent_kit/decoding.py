"""Decodes the records that agents write. msgspec is slow to load, so import this on use."""

import json
from typing import Generic, TypeVar

import msgspec

from hippo_core.sources import UNKNOWN_RECORD

_Struct = TypeVar("_Struct", bound=msgspec.Struct)

NOT_JSON = "not JSON"
MALFORMED = "malformed record"


class UnusableRecordError(Exception):
    """Its message is the cause under which the record is counted."""

    def __init__(self, cause: str = UNKNOWN_RECORD) -> None:
        super().__init__(cause)


class Decoder(Generic[_Struct]):
    """Builds a `kind`, and passes over every field that it lacks. Raises `UnusableRecordError`."""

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
            return self.convert(value)
        except ValueError:
            raise UnusableRecordError(NOT_JSON) from None
        except RecursionError:
            raise UnusableRecordError("nested too deeply") from None

    def convert(self, value: object) -> _Struct:
        """From JSON values. `decode` ends here with whatever it could not read at once."""
        try:
            return msgspec.convert(value, self._kind, strict=False)
        except (msgspec.ValidationError, UnicodeError):
            raise UnusableRecordError(MALFORMED) from None
