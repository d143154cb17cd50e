"""Retires the memories that state something which has been overruled."""

from collections.abc import Callable, Iterator, Sequence

from hippo_memory.memory import SUPERSEDED
from hippo_memory.remembering import MAX_TAGS
from hippo_memory.store import MemoryStore


def supersede(stores: Sequence[MemoryStore], is_past: Callable[[str], bool]) -> Iterator[str]:
    """Each is archived and tagged, so that only a search of the archive finds it, marked."""
    for store in stores:
        for found in store.select("WHERE status != 'merged'"):
            if not found.is_superseded and is_past(found.text):
                with store.writing():
                    for memory in store.select("WHERE id = ?", found.id):
                        tags = (*memory.tags[: MAX_TAGS - 1], SUPERSEDED)
                        store.update(memory._replace(status="archived", pinned=False, tags=tags))
                yield found.id
