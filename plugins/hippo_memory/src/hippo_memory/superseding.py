"""Retires what memories state that has been overruled, and brings back what is true again."""

from collections.abc import Callable, Iterator, Sequence

from hippo_core import clock
from hippo_core.storage import Redacted
from hippo_memory.memory import SUPERSEDED, Memory
from hippo_memory.remembering import MAX_TAGS, draft
from hippo_memory.store import MemoryStore

_WAS_PINNED = "was-pinned"


def supersede(
    stores: Sequence[MemoryStore],
    part: Callable[[str], tuple[str, str]],
    is_true: Callable[[str], bool],
) -> Iterator[str]:
    """What lost is archived and tagged, so that only a search of the archive finds it, marked."""
    for store in stores:
        for found in store.select("WHERE status != 'merged'"):
            if is_true(found.text) if found.is_superseded else part(found.text)[1]:
                with store.writing():
                    for memory in store.select("WHERE id = ? AND status != 'merged'", found.id):
                        if found.is_superseded:
                            store.update(_reinstated(memory))
                        elif not memory.is_superseded:
                            _retire(store, memory, *part(memory.text))
                yield found.id


def _retire(store: MemoryStore, memory: Memory, rest: str, lost: str) -> None:
    """The rest keeps the memory's id and standing."""
    marks = (_WAS_PINNED, SUPERSEDED) if memory.pinned else (SUPERSEDED,)
    tags = (*memory.tags[: MAX_TAGS - len(marks)], *marks)
    retired = memory._replace(status="archived", pinned=False, tags=tags)
    if not rest:
        store.update(retired)
    elif lost:
        store.update(memory._replace(text=Redacted(rest)))
        tags = (memory.part_tag, *tags[1 - MAX_TAGS :])
        store.add(retired._replace(id=draft(lost).id, text=Redacted(lost), tags=tags))


def _reinstated(memory: Memory) -> Memory:
    tags = tuple(tag for tag in memory.tags if tag not in (_WAS_PINNED, SUPERSEDED))
    return memory._replace(tags=tags, pinned=_WAS_PINNED in memory.tags).used(clock.now())
