"""Keeps a memory from fading, or lets it fade again."""

from collections.abc import Sequence

from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_memory.store import MemoryStore, locate


def set_pinned(stores: Sequence[MemoryStore], prefix: str, *, pinned: bool) -> str:
    """Change it in each store that has it, and say what holds now."""
    _, found = locate(stores, prefix)
    if found.merged_into:
        raise HippoError(f"{found.id} was merged into {found.merged_into}; use that id")
    for store in (store for store in stores if store.get(found.id)):
        with store.writing():
            if (memory := store.get(found.id)) and memory.pinned != pinned:
                # Time spent pinned does not count as idle, or unpinning would archive it at once.
                store.update(memory.used(clock.now())._replace(pinned=pinned))
    if pinned:
        return f"Pinned {found.id}; it never fades."
    return f"Unpinned {found.id}; it fades unless it is used."
