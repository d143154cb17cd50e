"""Takes memories, a session's traces or a text out of a store, and leaves none in its file."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping

from hippo_core.errors import BusyError
from hippo_core.storage import Redacted
from hippo_memory.memory import Memory
from hippo_memory.remembering import label
from hippo_memory.store import MemoryStore

_AMONG = "IN (SELECT value FROM json_each(?))"


def made_from(
    store: MemoryStore, sessions: Collection[str], items: Mapping[str, str]
) -> Iterator[Memory]:
    names = [label(session) for session in sessions]
    yield from store.select(f"WHERE session {_AMONG}", json.dumps(names))
    for keeper in store.select(f"WHERE id {_AMONG}", json.dumps(list(items))):
        yield from store.select("WHERE instr(tags, ?)", keeper.part_tag)
        # What other sessions said does not go with a session whose memory took it over.
        if keeper.session not in names:
            yield from store.select("WHERE merged_into = ?", keeper.id)
    for text in items.values() if store.is_global else ():
        yield from store.select("WHERE source LIKE 'shared:%' AND text = ?", text)


def erase_sessions(store: MemoryStore, sessions: Collection[str]) -> None:
    names = json.dumps([label(session) for session in sessions])
    with store.writing():
        for table in ("captures", "deliveries"):
            store.sql(f"DELETE FROM {table} WHERE session {_AMONG}", names)
    erase_memories(store, [memory.id for memory in store.select(f"WHERE session {_AMONG}", names)])


def erase_memories(store: MemoryStore, ids: Collection[str]) -> None:
    listed = json.dumps(list(ids))
    with store.writing():
        for part in store.select(f"WHERE merged_into {_AMONG}", listed):
            store.update(part._replace(status="active", merged_into=None))
        for memory in store.select(f"WHERE id {_AMONG}", listed):
            store.delete(memory.id)
    _compact(store)


def erase_text(store: MemoryStore, clean: Callable[[str], str]) -> None:
    with store.writing():
        for memory in store.memories():
            text, tags = Redacted(clean(memory.text)), tuple(map(clean, memory.tags))
            if (text, tags) != (memory.text, memory.tags):
                store.update(memory._replace(text=text, tags=tags))
        for id, reason in store.sql("SELECT id, reason FROM conflicts"):
            store.sql("UPDATE conflicts SET reason = ? WHERE id = ?", clean(reason), id)
    _compact(store)


def _compact(store: MemoryStore) -> None:
    """Even if nothing changed now: a run that crashed here has left old pages behind."""
    store.sql("VACUUM")
    if store.sql("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
        raise BusyError(f"another hippo process is reading {store.path}; try again")
