"""A bookmark's state, decoded only when it is needed.

Every ingest looks at all bookmarks, and of nearly all it asks only for the number that they open
with. Decoding the rest would be a third of an ingest that has nothing to read.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any


class StoredState(Mapping[str, Any]):
    __slots__ = ("_decoded", "_text")

    def __init__(self, text: str) -> None:
        self._text = text
        self._decoded: dict[str, Any] | None = None

    def __getitem__(self, key: str) -> Any:
        if self._text.startswith(opening := f'{{"{key}": '):
            value = self._text[len(opening) : self._text.find(",")]
            if value.isdecimal():
                return int(value)
        return self._whole()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._whole())

    def __len__(self) -> int:
        return len(self._whole())

    def _whole(self) -> dict[str, Any]:
        if self._decoded is None:
            self._decoded = json.loads(self._text)
        return self._decoded
