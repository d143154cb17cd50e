"""Moves a store out of the work tree, where `git clean` would erase it, into the workspace's keep.

One lies there if it is of the first format, or if a sandbox let an agent write nowhere else.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from hippo_core.errors import HippoError

if TYPE_CHECKING:
    from hippo_memory.store import MemoryStore

_CONFLICT = "first, second, reason, status, kept, at"


def take_in(store: MemoryStore, other: MemoryStore) -> None:
    """Add all that `other` holds and delete its file. After a crash, this can be done again."""
    # The lock keeps other writers from adding what would be deleted unseen.
    with other.locked_if_there() as is_there:
        if not is_there:
            return
        with store.writing():
            pass  # Creates it.
        store.sql("PRAGMA synchronous = FULL")
        store.sql("ATTACH ? AS other", f"{other.path.absolute().as_uri()}?mode=ro")
        try:
            with store.writing():
                _add_all(store)
        finally:
            store.sql("DETACH other")
        try:
            for ending in (".db", ".db-wal", ".db-shm", ".lock"):
                other.path.with_suffix(ending).unlink(missing_ok=True)
        except OSError as error:
            raise HippoError(f"cannot remove {other.path}: {error.strerror}") from None


def _add_all(store: MemoryStore) -> None:
    ((last,),) = store.sql("SELECT coalesce(max(number), 0) FROM main.memories")
    columns = ", ".join(row[1] for row in store.sql("PRAGMA other.table_info(memories)")[1:])
    store.sql(
        f"INSERT OR IGNORE INTO main.memories(number, {columns}) "
        f"SELECT number + ?, {columns} FROM other.memories",
        last,
    )
    store.sql(
        "INSERT INTO main.postings SELECT term, archived, number + ?1 FROM other.postings "
        "WHERE number + ?1 IN (SELECT number FROM main.memories)",
        last,
    )
    for table in ("deliveries", "captures", "metadata", "conflicts"):
        store.sql(f"INSERT OR IGNORE INTO main.{table} SELECT * FROM other.{table}")
    store.post_anew()
    # Those whose number was taken.
    store.sql(
        f"INSERT INTO main.conflicts({_CONFLICT}) SELECT {_CONFLICT} FROM other.conflicts "
        "WHERE (first, second) NOT IN (SELECT first, second FROM main.conflicts)"
    )
