"""What goes when a memory is erased, as a confirmation names it."""

from collections.abc import Iterator

from hippo_core.app import Hippo
from hippo_core.history import with_all_made_from
from hippo_memory.memory import Memory
from hippo_memory.store import MemoryStore
from hippo_web.handling import Loss


def erased_with(app: Hippo, store: MemoryStore, memory: Memory) -> Iterator[Loss]:
    """The memory, and all that was merged into it or made from it."""
    pinned = ", which is pinned" if memory.pinned else ""
    yield Loss(f"The {store.name} memory {memory.id}{pinned}", memory.text)
    for id, text in with_all_made_from(app, (), {memory.id: memory.text}).items():
        if id != memory.id:
            part = store.get(id)
            why = f"merged into {part.merged_into}" if part and part.merged_into else "made from it"
            yield Loss(f"{id}, {why}", text)
