"""How the archive is backed up and moved. Erasing from it is part of being an index."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.stored_data import Moves, StoredData
from hippo_local import archive
from hippo_local.index import LocalIndex

_ARCHIVE = "history/archive.sqlite"
_MOVING = (
    "UPDATE sessions SET cwd = moved(cwd), project = moved(project) WHERE NOT elsewhere",
    "UPDATE OR REPLACE mentions SET target = moved(target) WHERE target != moved(target)",
)


class StoredHistory(StoredData):
    rebuildable_in_home = ("history/search-*",)

    def relocate(self, home: Path, moves: Moves) -> None:
        """Turns keep their words."""
        if (file := home / _ARCHIVE).exists():
            moves.in_database(sqlite3.connect(file), file.name, archive.FORMAT, *_MOVING)

    @contextmanager
    def restoring(self, app: Hippo, home: Path, files: Collection[str]) -> Iterator[None]:
        if _ARCHIVE not in files:
            yield
            return
        # A search index that is already here belongs to another state of the archive.
        with closing(sqlite3.connect(home / _ARCHIVE)) as database, database:
            database.execute("UPDATE search SET stale = 1")
        index = LocalIndex(app.home / "history")
        with index.locked(wait=30):
            yield
        with index.writer(wait=600):
            pass  # Opening the writer builds the search index.
