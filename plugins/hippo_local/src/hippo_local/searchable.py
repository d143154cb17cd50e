"""The search index as a reader gets it, also in a folder that is read-only."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from hippo_local.search_index import UNINDEXED, SearchIndex, documents_of


def open_searchable(folder: Path, rows: Callable[[str, int], Iterable[Any]]) -> list[SearchIndex]:
    """The indexes that together hold the turns. `rows` queries the archive."""
    try:
        return [SearchIndex(folder)]
    except ValueError as error:
        # Even a reader takes a lock, for which tantivy opens a file for writing.
        if "Lockfile" not in str(error):
            raise
    found: list[SearchIndex] = []
    with suppress(OSError, ValueError):
        found.append(_through_links(folder))
    # No ingest can catch up here. Without a temporary folder, all the turns are left for this.
    waiting = documents_of(rows(UNINDEXED, found[0].last_id() if found else 0))
    if (first := next(waiting, None)) is not None:
        found.append(SearchIndex(None))
        found[-1].fill(chain([first], waiting))
    return found


def _through_links(folder: Path) -> SearchIndex:
    """The lock goes into a temporary folder. Open files outlive the links to them."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix=folder.name) as temporary:
        for name in os.listdir(folder):
            if not name.endswith(".lock"):
                Path(temporary, name).symlink_to(folder / name)
        return SearchIndex(Path(temporary))
