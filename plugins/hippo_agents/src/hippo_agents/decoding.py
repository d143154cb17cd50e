"""Decodes one JSON record, and names what is wrong with one that is unusable."""

import json
from typing import TypeVar

import msgspec

_Record = TypeVar("_Record")


class UnusableError(Exception):
    """Its message is the cause under which the record is counted."""


def decode(decoder: msgspec.json.Decoder[_Record], data: bytes) -> _Record:
    try:
        return decoder.decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        pass
    # Output cut in the middle of a character is common, and msgspec refuses the record for it.
    try:
        loaded = json.loads(data.decode("utf-8-sig", errors="replace"), strict=False)
        return decoder.decode(json.dumps(loaded, ensure_ascii=False).encode(errors="replace"))
    except msgspec.ValidationError:
        raise UnusableError("unknown record") from None
    except ValueError:
        raise UnusableError("not JSON") from None
    except RecursionError:
        raise UnusableError("nested too deeply") from None
