"""What goes when a memory is erased, as a confirmation names it."""

from collections.abc import Iterator

from hippo_memory.memory import Memory
from hippo_memory.store import MemoryStore
from hippo_web.handling import Loss


def erased_with(store: MemoryStore, memory: Memory) -> Iterator[Loss]:
    """The memory, and those that were merged into it."""
    pending, seen = [memory], {memory.id}
    for each in pending:
        pinned = ", which is pinned" if each.pinned else ""
        merged = f", merged into {each.merged_into}" if each is not memory else pinned
        yield Loss(f"The {store.name} memory {each.id}{merged}", each.text)
        parts = store.select("WHERE merged_into = ? ORDER BY number", each.id)
        pending += [part for part in parts if part.id not in seen]
        seen.update(part.id for part in parts)
