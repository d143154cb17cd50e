"""Takes a secret out of every memory that holds it, and out of the files around them."""

from collections.abc import Callable

from hippo_core.app import Hippo
from hippo_core.errors import BusyError
from hippo_core.storage import Redacted
from hippo_core.workspace import Workspace
from hippo_memory.store import MemoryStore, store_for


def scrub_memories(app: Hippo, workspace: Workspace, scrub: Callable[[str], str]) -> None:
    """In this workspace's store, the registered ones' and the global one."""
    places = {each.root: each for each in (*app.all_workspaces(), workspace)}
    for place in (*places.values(), None):
        if (store := store_for(app, place)).exists:
            _scrub(store, scrub)


def _scrub(store: MemoryStore, scrub: Callable[[str], str]) -> None:
    with store.writing():
        for memory in store.memories():
            text, tags = Redacted(scrub(memory.text)), tuple(map(scrub, memory.tags))
            if (text, tags) != (memory.text, memory.tags):
                store.update(memory._replace(text=text, tags=tags))
        for id, reason in store.sql("SELECT id, reason FROM conflicts"):
            store.sql("UPDATE conflicts SET reason = ? WHERE id = ?", scrub(reason), id)
    # Even if nothing changed now: a run that crashed here has left old pages behind.
    store.sql("VACUUM")
    if store.sql("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
        raise BusyError(f"another hippo process is reading {store.path}; try again")
