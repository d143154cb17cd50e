"""Reads a transcript a chunk at a time: the cursor, starting again, and counting skipped records.

A source's `read` is then `MyReader(transcript).read(cursor)`.
"""

import zlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import Any

from attrs import asdict, evolve

from hippo_agent_kit.decoding import Decoder, UnusableRecordError
from hippo_core.errors import HippoError
from hippo_core.jsonl import Batch, Position, read_lines
from hippo_core.sources import Chunk, Cursor, Entry, SessionInfo, Transcript

CURSOR_VERSION = 1
_MAX_DOCUMENT_MEBIBYTES = 256


def resumable(cursor: Cursor | None) -> Cursor:
    """The cursor, or an empty one if it has another `version` and reading must start again."""
    return cursor if cursor and cursor.get("version") == CURSOR_VERSION else {}


def in_folder(entries: Iterable[Entry], cwd: str | None) -> list[Entry]:
    """The entries, with `cwd` on those that name no folder of their own."""
    return [evolve(entry, cwd=cwd) if cwd and not entry.cwd else entry for entry in entries]


class Reader(ABC):
    """Reads one chunk of a growing file of JSON lines. Make a new one for each chunk."""

    decoder: Decoder[Any]
    remembered: Sequence[str] = ()
    """The attributes that one chunk hands to the next, under these names in the cursor.

    `__init__` sets each to an attrs instance that holds JSON values and no conversation text.
    """

    def __init__(self, transcript: Transcript) -> None:
        self.transcript, self.path = transcript, transcript.path
        self.title: str | None = None

    @abstractmethod
    def entries_of(self, record: Any, number: int) -> Iterable[Entry]:
        """What a decoded record holds. Raise `UnusableRecordError` to have it counted instead."""

    @abstractmethod
    def info(self) -> SessionInfo:
        """What is known of the session after the chunk's records."""

    def folder(self, record: Any) -> str | None:
        """Override this where the agent records its folder as it goes. It follows `entries_of`."""
        return None

    def fetch(self, position: Position | None) -> Batch:
        """Override this where the records are not a plain file's lines."""
        return read_lines(self.path, position)

    def read(self, cursor: Cursor | None) -> Chunk:
        cursor = resumable(cursor)
        if cursor:
            for name in self.remembered:
                setattr(self, name, evolve(getattr(self, name), **deepcopy(cursor[name])))
        batch = self.fetch(cursor.get("position"))
        if batch.restarted:
            return type(self)(self.transcript).read(None)
        entries, skipped = self._read_all(batch.lines, self.decoder.decode)
        reached = {"version": CURSOR_VERSION, "position": batch.position}
        reached |= {name: asdict(getattr(self, name)) for name in self.remembered}
        return Chunk(self.info(), entries, reached, batch.more, {**batch.skipped, **skipped})

    def _read_all(
        self, records: Iterable[tuple[int, Any]], decode: Callable[[Any], Any]
    ) -> tuple[list[Entry], dict[str, int]]:
        entries: list[Entry] = []
        skipped: Counter[str] = Counter()
        for number, record in records:
            try:
                decoded = decode(record)
                entries += in_folder([*self.entries_of(decoded, number)], self.folder(decoded))
            except UnusableRecordError as error:
                skipped[str(error)] += 1
            except RecursionError:
                skipped["nested too deeply"] += 1
        return entries, dict(skipped)


class DocumentReader(Reader):
    """Also reads a `.json` file: one value, which is read whole and gives the entries it gained."""

    @abstractmethod
    def records_in(self, document: bytes) -> Iterable[object]:
        """The records, as JSON values for `decoder`. May raise `UnusableRecordError`."""

    def read(self, cursor: Cursor | None) -> Chunk:
        if self.path.suffix != ".json":
            return super().read(cursor)
        if self.path.stat().st_size > _MAX_DOCUMENT_MEBIBYTES << 20:
            limit = f"{_MAX_DOCUMENT_MEBIBYTES} MiB"
            raise HippoError(f"a one-piece transcript may have {limit} at most; move this one away")
        cursor = resumable(cursor)
        try:
            records = self.records_in(self.path.read_bytes())
        except UnusableRecordError as error:
            return Chunk(self.info(), [], cursor, skipped={str(error): 1})
        entries, skipped = self._read_all(enumerate(records), self.decoder.convert)
        reached = {"version": CURSOR_VERSION, "entries": len(entries), "keys": _checksum(entries)}
        known = cursor.get("entries", 0)
        if cursor.get("keys") == _checksum(entries[:known]):
            entries = entries[known:]
        return Chunk(self.info(), entries, reached, skipped=skipped)


def _checksum(entries: Sequence[Entry]) -> int:
    return zlib.crc32(ascii([entry.key for entry in entries]).encode())
