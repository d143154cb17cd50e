"""What only the agents' transcripts, and the index's bookmarks in them, can tell."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.sources import Chunk
from hippo_core.storage import Bookmark

_RUNNING_SECONDS = 7 * 24 * 3600


def untraced_chunks(app: Hippo, bookmarks: Mapping[str, Bookmark]) -> Iterator[Chunk]:
    """Of the sessions whose folders the index may lack.

    An older hippo noted only where a session started, and hooks keep things of a running one.
    """
    from hippo_core.history import discover
    from hippo_core.history.rereading import is_current

    for found in discover(app):
        bookmark = bookmarks.get(found.key)
        with suppress(Exception):  # Ingest reports a transcript that cannot be read.
            is_recent = found.transcript.path.stat().st_mtime > time.time() - _RUNNING_SECONDS
            is_behind = not bookmark or bookmark.stamp != found.transcript.stamp
            is_untraced = bookmark is not None and not is_current(bookmark.state)
            if is_untraced or (is_behind and is_recent):
                yield from found.chunks()


def homes_in(app: Hippo, bookmarks: Mapping[str, Bookmark]) -> set[Path]:
    """The home folders that history was read from. A restored archive has an earlier one."""
    home, usual = Path.home(), set()
    for agent in app.providers.names("sources"):
        with suppress(Exception):  # Ingest reports a source that fails.
            roots = app.source(agent).default_roots()
            usual |= {f"/{r.relative_to(home)}/" for r in roots if r.is_relative_to(home)}
    paths = (key.partition(":")[2].encode().decode("unicode_escape") for key in bookmarks)
    return {Path(path.rpartition(root)[0]) for path in paths for root in usual if root in path}
