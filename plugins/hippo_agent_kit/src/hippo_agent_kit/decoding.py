"""Decodes the records that agents write. msgspec is slow to load, so import this on use."""

import json
from typing import Generic, TypeVar

import msgspec

_Struct = TypeVar("_Struct", bound=msgspec.Struct)


class UnusableRecordError(Exception):
    """Its message is the cause under which the record is counted."""

    def __init__(self, cause: str = "unknown record") -> None:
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
        except ValueError:
            raise UnusableRecordError("not JSON") from None
        except RecursionError:
            raise UnusableRecordError("nested too deeply") from None
        return self.convert(value)

    def convert(self, value: object) -> _Struct:
        """From JSON values. `decode` ends here with whatever it could not read at once."""
        try:
            return msgspec.convert(value, self._kind, strict=False)
        except (msgspec.ValidationError, UnicodeError):
            raise UnusableRecordError from None
