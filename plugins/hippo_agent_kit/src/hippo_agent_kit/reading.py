"""Reads a transcript a chunk at a time: the cursor, starting again, and counting skipped records.

A source's `read` is then `MyReader(transcript).read(cursor)`.
"""

import re
import zlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from typing import Any

from attrs import asdict, evolve

from hippo_agent_kit.decoding import NOT_JSON, Decoder, UnusableRecordError
from hippo_agent_kit.json_values import as_object, parse_json, text_at
from hippo_core.errors import HippoError
from hippo_core.jsonl import Batch, Position, read_lines, records_on
from hippo_core.sources import (
    UNKNOWN_BOOKKEEPING,
    UNKNOWN_RECORD,
    Chunk,
    Cursor,
    Entry,
    SessionInfo,
    Transcript,
)

CURSOR_VERSION = 1
_MAX_DOCUMENT_MEBIBYTES = 256
_FURTHER_RECORD = 10**12
"""What each further record on a line adds to the line's number, so that it is no line's."""
_TYPE = re.compile(r"[\w.:/-]{1,60}")
_MESSAGE_KEYS = frozenset({"role", "message", "content", "text", "prompt", "parts"})


def resumable(cursor: Cursor | None) -> Cursor:
    """The cursor, or an empty one if it has another `version` and reading must start again."""
    return cursor if cursor and cursor.get("version") == CURSOR_VERSION else {}


def gained(entries: list[Entry], cursor: Cursor) -> tuple[list[Entry], Cursor]:
    """For a store that is read whole: the entries that are new since `cursor`, and the next one.

    All are new again if the earlier ones have changed.
    """
    reached = {"version": CURSOR_VERSION, "entries": len(entries), "keys": _checksum(entries)}
    known = cursor.get("entries", 0)
    return entries[known:] if cursor.get("keys") == _checksum(entries[:known]) else entries, reached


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
        self.start: Position | None = None
        """Where this chunk begins."""
        self._skipped: Counter[str] = Counter()

    @abstractmethod
    def entries_of(self, record: Any, number: int) -> Iterable[Entry]:
        """What a decoded record holds. Raise `UnusableRecordError` to have it counted instead.

        `number` is its line's. Further records on the same line have numbers that no line has.
        """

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
        self.start = cursor.get("position")
        batch = self.fetch(self.start)
        if batch.restarted:
            return type(self)(self.transcript).read(None)
        entries = self._read_all(self._decoded(batch, self._skipped))
        reached = {"version": CURSOR_VERSION, "position": batch.position}
        reached |= {name: asdict(getattr(self, name)) for name in self.remembered}
        return Chunk(self.info(), entries, reached, batch.more, {**batch.skipped, **self._skipped})

    def read_again(self, start: Position | None, number: int) -> Any:
        """A record of the chunk that began at `start`, or None. It saves a cursor from its text."""
        batch = self.fetch(start)
        taken = batch.taken if batch.lines and batch.lines[0][0] == number % _FURTHER_RECORD else 0
        lines = [line for line in batch.lines if line[0] == number % _FURTHER_RECORD]
        found = self._decoded(evolve(batch, lines=lines, taken=taken), Counter())
        return next((record for place, record, _ in found if place == number), None)

    def _decoded(self, batch: Batch, skipped: Counter[str]) -> Iterator[tuple[int, Any, Any]]:
        """Each record's number, the record, and what it was decoded from."""
        decode, taken = self.decoder.decode, batch.taken
        for number, line in batch.lines:
            try:
                yield number + taken * _FURTHER_RECORD, decode(line), line
            except UnusableRecordError as error:
                records, torn = records_on(line) if str(error) == NOT_JSON else ([], 1)
                if torn or not records:
                    skipped[str(error)] += torn if records else 1
                for place, record in enumerate(records, taken):
                    try:
                        yield number + place * _FURTHER_RECORD, decode(record), record
                    except UnusableRecordError as inner:
                        skipped[str(inner)] += 1
            taken = 0

    def _read_all(self, records: Iterable[tuple[int, Any, Any]]) -> list[Entry]:
        entries: list[Entry] = []
        for number, record, raw in records:
            try:
                found = [*self.entries_of(record, number)]
                folder = self.folder(record)
                entries += in_folder(found, folder) if found and folder else found
            except UnusableRecordError as error:
                cause = str(error)
                self._skipped[_unknown(raw) if cause == UNKNOWN_RECORD else cause] += 1
            except RecursionError:
                self._skipped["nested too deeply"] += 1
        return entries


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
        entries, reached = gained(self._read_all(self._converted(records)), cursor)
        return Chunk(self.info(), entries, reached, skipped=dict(self._skipped))

    def _converted(self, values: Iterable[object]) -> Iterator[tuple[int, Any, Any]]:
        for number, value in enumerate(values):
            try:
                yield number, self.decoder.convert(value), value
            except UnusableRecordError as error:
                self._skipped[str(error)] += 1
            except RecursionError:
                self._skipped["nested too deeply"] += 1


def _unknown(raw: object) -> str:
    """The cause for a record that the reader does not know, with its type and its payload's."""
    record = as_object(parse_json(raw) if isinstance(raw, bytes) else raw)
    layers = [record, *filter(None, map(as_object, record.values()))]
    kind = "/".join(filter(None, (text_at(layer, "type") for layer in layers)))
    if not _TYPE.fullmatch(kind):
        return UNKNOWN_RECORD
    holds_message = any(_MESSAGE_KEYS & layer.keys() for layer in layers)
    return f"{UNKNOWN_RECORD if holds_message else UNKNOWN_BOOKKEEPING} {kind}"


def _checksum(entries: Sequence[Entry]) -> int:
    return zlib.crc32(ascii([entry.key for entry in entries]).encode())
