"""Reads a chat that is a list of rows, a chunk at a time.

Cursor changes the rows of a running turn, so the cursor stays at the last prompt. What follows it
is handed over each time; hippo stores it once.
"""

import zlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from attrs import asdict, define, evolve

from hippo_agent_kit.databases import CHUNK_BYTES, within_limit
from hippo_agent_kit.decoding import UnusableRecordError
from hippo_agent_kit.reading import CURSOR_VERSION, in_folder, resumable
from hippo_core.sources import Chunk, Cursor, Entry, SessionInfo
from hippo_core.storage import Origin

_Record = TypeVar("_Record")


@define
class Progress:
    """What the rows before `at` have taught."""

    version: int = CURSOR_VERSION
    at: int = 0
    checksum: int = 0
    """Of their ids, which change when a person goes back to an earlier prompt."""
    plan: int | None = None
    """The place of the last one that proposed a plan."""
    input_tokens: int = 0
    output_tokens: int = 0


class Rows(ABC, Generic[_Record]):
    def __init__(self, info: SessionInfo, ids: Sequence[str], is_sub_agent: bool) -> None:
        self.info, self.ids = info, ids
        self.author: Origin = "agent" if is_sub_agent else "human"
        self.progress, self._size = Progress(), 0

    @abstractmethod
    def record(self, place: int) -> _Record | None:
        """None for a row that is no message. May raise `UnusableRecordError`."""

    @abstractmethod
    def is_prompt(self, record: _Record) -> bool: ...

    @abstractmethod
    def entries_of(self, record: _Record, place: int) -> Iterable[Entry]:
        """It may rely on the records since the last prompt."""

    @abstractmethod
    def plan_in(self, record: _Record) -> str: ...

    def last_plan(self) -> str:
        record = None if self.progress.plan is None else self.record(self.progress.plan)
        return self.plan_in(record) if record else ""

    def bounded(self, data: bytes) -> bytes:
        self._size += len(data)
        return within_limit(data)

    def read(self, cursor: Cursor | None) -> Chunk:
        reached = Progress(**resumable(cursor))
        if reached.checksum != self._checksum(reached.at):
            reached = Progress()
        self.progress, start, more = evolve(reached), reached.at, False
        entries: list[Entry] = []
        skipped: Counter[str] = Counter()
        for place in range(start, len(self.ids)):
            try:
                if (record := self.record(place)) is None:
                    continue
                if place > start and self.is_prompt(record):
                    reached = evolve(self.progress, at=place)
                    if more := self._size >= CHUNK_BYTES:
                        break
                entries += self.entries_of(record, place)
                if self.plan_in(record):
                    self.progress.plan = place
            except UnusableRecordError as error:
                skipped[str(error)] += 1
        reached.checksum = self._checksum(reached.at)
        read, written = self.progress.input_tokens, self.progress.output_tokens
        info = evolve(self.info, input_tokens=read, output_tokens=written)
        return Chunk(info, in_folder(entries, info.cwd), asdict(reached), more, dict(skipped))

    def _checksum(self, count: int) -> int:
        return zlib.crc32(" ".join(self.ids[:count]).encode(errors="replace"))
