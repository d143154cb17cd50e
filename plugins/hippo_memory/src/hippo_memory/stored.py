"""How a text is erased from the memories, and how they follow a project that moved."""

import sqlite3
from collections.abc import Callable
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.errors import BusyError
from hippo_core.storage import Redacted
from hippo_core.stored_data import Moves, StoredData
from hippo_memory.database import FILE, VERSION
from hippo_memory.store import MemoryStore, store_for

_MOVING = """
UPDATE memories SET source = 'shared:' || moved(substr(source, 8)) WHERE source LIKE 'shared:%'
"""


class StoredMemories(StoredData):
    def erase_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        for workspace in (*app.all_workspaces(), None):
            if (store := store_for(app, workspace)).exists:
                _scrub(store, clean)

    def relocate(self, home: Path, moves: Moves) -> None:
        """A shared memory names the project that it came from."""
        if (file := home / FILE).exists():
            moves.in_database(sqlite3.connect(file), file.name, VERSION, _MOVING)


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
