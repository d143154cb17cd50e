"""A store of memories. `places` has one for each workspace, and a global one.

Reading creates nothing: a store without a file has no rows. `writing` creates it. Read a memory
inside the transaction that updates it. The tables are in `database`.
"""

import json
import sqlite3
import weakref
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from hippo_core.errors import BusyError, HippoError, ReadOnlyError, is_denied
from hippo_core.keeping import Keep
from hippo_core.terms import TERMS_VERSION, forms, terms
from hippo_memory import database
from hippo_memory.memory import Memory, Status

_COLUMNS = ", ".join(Memory._fields)
_WRITTEN = f"{_COLUMNS}, fades, checksum"
_POST = "INSERT OR IGNORE INTO postings SELECT value, ?2, ?3 FROM json_each(?1)"
_TERMS = "terms"
_VALUES = ", ".join("?" * (len(Memory._fields) + 2))


class MemoryStore:
    def __init__(
        self,
        path: Path,
        *,
        is_global: bool,
        hidden: Callable[[], Collection[str]] = tuple,
        keep: Keep | None = None,
    ) -> None:
        """`hidden` gives the sessions whose captured errors are left out of every reading."""
        self.path, self.is_global, self._hidden, self._keep = path, is_global, hidden, keep
        self._connection: sqlite3.Connection | None = None

    @property
    def name(self) -> str:
        return "global" if self.is_global else "workspace"

    @property
    def exists(self) -> bool:
        return self._connection is not None or self.path.exists()

    def sql(self, statement: str, *values: object) -> list[Any]:
        """Run a statement and return its rows. One that writes belongs in `writing`."""
        try:
            if self._connection is None:
                if not self.exists:
                    return []
                self._connection = database.connect(self.path)
                weakref.finalize(self, self._connection.close)
            return self._connection.execute(statement, values).fetchall()
        except (sqlite3.DatabaseError, OSError) as error:
            raise self._explained(error) from error

    @contextmanager
    def writing(self, wait: float = database.WAIT_SECONDS) -> Iterator[None]:
        """One transaction; these nest. Raises `BusyError` after `wait` seconds."""
        if self._connection and self._connection.in_transaction:
            yield
            return
        try:
            if not self.exists:
                if self._keep:
                    self._keep.make()
                database.create(self.path)
        except (sqlite3.DatabaseError, OSError) as error:
            raise self._explained(error) from error
        self.sql(f"PRAGMA busy_timeout = {int(wait * 1000)}")
        self.sql("BEGIN IMMEDIATE")
        try:
            if self.meta(_TERMS) != TERMS_VERSION:
                self.post_anew()
            yield
            self.sql("COMMIT")
        finally:
            if self._connection and self._connection.in_transaction:
                self._connection.rollback()

    @contextmanager
    def locked_if_there(self) -> Iterator[bool]:
        """Keep writers out. False if the file has gone, also while this waited for the lock."""
        try:
            try:
                self.sql("BEGIN IMMEDIATE")
            except HippoError:
                if self.path.exists():
                    raise
            yield self.path.exists()
        finally:
            if self._connection:
                self._connection.close()
                self._connection = None

    def select(self, clause: str, *values: object) -> list[Memory]:
        """The memories that `SELECT … FROM memories <clause>` finds."""
        found = map(_memory, self.sql(f"SELECT {_COLUMNS} FROM memories {clause}", *values))
        return [m for m in found if not (m.source == "capture" and m.session in self._hidden())]

    def memories(self, status: Status | None = None) -> list[Memory]:
        """In the order they were added."""
        return self.select("WHERE ?1 IS NULL OR status = ?1 ORDER BY number", status)

    def get(self, prefix: str) -> Memory | None:
        """By its id or the start of one, with or without `mem_`."""
        digits = prefix.strip().strip("[]").lower().removeprefix("mem_")
        if not (digits.isascii() and digits.isalnum()):
            return None
        found = self.select("WHERE id >= ?1 AND id < ?1 || '~' LIMIT 2", f"mem_{digits}")
        if len(found) > 1:
            raise _ambiguous(prefix)
        return found[0] if found else None

    def with_text(self, text: str) -> Memory | None:
        found = self.select("WHERE checksum = ? AND text = ?", zlib.crc32(text.encode()), text)
        return found[0] if found else None

    def add(self, memory: Memory) -> None:
        """Only for what `remembering` made, which is redacted and bounded."""
        with self.writing():
            self.sql(f"INSERT INTO memories({_WRITTEN}) VALUES ({_VALUES})", *_row(memory))
            self._post(memory, _POST)

    def update(self, memory: Memory) -> None:
        """Replace the memory with this id, if it is still there."""
        with self.writing():
            for old in self.select("WHERE id = ?", memory.id):
                change = f"UPDATE memories SET ({_WRITTEN}) = ({_VALUES}) WHERE id = ?"
                self.sql(change, *_row(memory), memory.id)
                if (old.text, old.status) != (memory.text, memory.status):
                    self._unpost(old)
                    self._post(memory, _POST)

    def delete(self, id: str) -> None:
        """With its open conflicts. What a person forgets goes through `forget_items`."""
        with self.writing():
            for memory in self.select("WHERE id = ?", id):
                self._unpost(memory)
                self.sql("DELETE FROM memories WHERE id = ?", id)
                self.sql("DELETE FROM conflicts WHERE status = 'open' AND ? IN (first, second)", id)

    def meta(self, key: str) -> str | None:
        rows = self.sql("SELECT value FROM metadata WHERE key = ?", key)
        return rows[0][0] if rows else None

    def set_meta(self, key: str, value: str) -> None:
        with self.writing():
            self.sql("REPLACE INTO metadata VALUES (?, ?)", key, value)

    def catch_up(self) -> None:
        """Before a search, renew terms that another release derived, if that can be done now."""
        if self.exists and self.meta(_TERMS) != TERMS_VERSION:
            with suppress(BusyError, ReadOnlyError), self.writing(wait=0):
                pass

    def post_anew(self) -> None:
        """Derive anew the terms of what is not plainly English. The rest have the same as ever."""
        texts = self.sql("SELECT number, status, text FROM memories WHERE status != 'merged'")
        changed = [row for row in texts if not row[2].isascii() or forms(row[2])]
        numbers = json.dumps([number for number, *_ in changed])
        among = "number IN (SELECT value FROM json_each(?)) OR term LIKE '%:%'"
        self.sql(f"DELETE FROM postings WHERE {among}", numbers)
        for number, status, text in changed:
            self.sql(_POST, _postings(text), status == "archived", number)
        self.set_meta(_TERMS, TERMS_VERSION)

    def _unpost(self, memory: Memory) -> None:
        held = "term IN (SELECT value FROM json_each(?1)) AND archived = ?2 AND number = ?3"
        self._post(memory, f"DELETE FROM postings WHERE {held}")

    def _post(self, memory: Memory, statement: str) -> None:
        # A merged memory is found through the one that took over its statement.
        if memory.status != "merged":
            ((number,),) = self.sql("SELECT number FROM memories WHERE id = ?", memory.id)
            self.sql(statement, _postings(memory.text), memory.status == "archived", number)

    def _explained(self, error: Exception) -> HippoError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            return BusyError(f"another hippo process is writing to {self.path}; try again")
        if is_denied(error):
            return ReadOnlyError(self.path)
        damaged = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        remedy = "restore it or move it away" if damaged else "check its permissions and the disk"
        return HippoError(f"cannot use {self.path}: {error}; {remedy}")


def find(stores: Iterable[MemoryStore], prefix: str) -> tuple[MemoryStore, Memory] | None:
    found = [(store, memory) for store in stores if (memory := store.get(prefix))]
    if len({memory.id for _, memory in found}) > 1:
        raise _ambiguous(prefix)
    return found[0] if found else None


def locate(stores: Iterable[MemoryStore], prefix: str) -> tuple[MemoryStore, Memory]:
    if found := find(stores, prefix):
        return found
    raise HippoError(f"no memory has the id {prefix!r}; see `hippo memories --all`")


def _postings(text: str) -> str:
    return json.dumps(list({*terms(text), *forms(text)}))


def _ambiguous(prefix: str) -> HippoError:
    return HippoError(f"several memories' ids start with {prefix!r}; give more of the id")


def _row(memory: Memory) -> tuple[object, ...]:
    id, text, created, last_used, half_life, tags, *rest = memory
    used = last_used.timestamp()
    derived = (used + memory.days_to_fade * 86_400, zlib.crc32(text.encode()))
    return (id, text, created.timestamp(), used, half_life, "\n".join(tags), *rest, *derived)


def _memory(row: Sequence[Any]) -> Memory:
    id, text, created, used, half_life, tags, pinned, *rest = row
    times = datetime.fromtimestamp(created, UTC), datetime.fromtimestamp(used, UTC)
    return Memory(id, text, *times, half_life, tuple(tags.splitlines()), bool(pinned), *rest)
