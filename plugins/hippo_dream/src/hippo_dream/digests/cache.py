"""The digests' entries by search term, so that a search reads only the files that changed."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.storage import Scope
from hippo_core.workspace import Workspace
from hippo_dream.digests.entry import Entry
from hippo_dream.stored import DIGEST_CACHES, DIGESTS
from hippo_recall.search import term_cache

_FILE = "derived/digests-2/terms.sqlite"


def open_cache(
    app: Hippo, workspaces: Iterable[Workspace], ends: Mapping[str, float], scope: Scope
) -> term_cache.TermCache:
    """It answers only for the sessions in `ends`, which gives the time of each one's last turn."""
    shelves = [term_cache.Shelf(w.root, DIGESTS, partial(_same, w), _read) for w in workspaces]
    return term_cache.TermCache(
        app, app.home / _FILE, shelves, evolve(scope, agent=None), only=ends
    )


def entry_of(data: list[Any], ends: Mapping[str, float]) -> Entry:
    at, fields = data
    entry = Entry(*fields)
    return entry._replace(at=datetime.fromtimestamp(at or ends[entry.session], UTC))


def drop_cache(app: Hippo) -> None:
    import shutil

    for folder in app.home.glob(DIGEST_CACHES):
        with suppress(FileNotFoundError):
            shutil.rmtree(folder)


def drop_from_cache(app: Hippo, sessions: Collection[str]) -> None:
    """After their digests have changed. That spares the next search reading all the others."""
    file = app.home / _FILE
    with suppress(sqlite3.Error):
        if list(app.home.glob(f"{DIGEST_CACHES}/*")) == [file]:
            term_cache.drop_sessions(file, sessions)
            return
    drop_cache(app)


def _same(workspace: Workspace) -> Workspace:
    return workspace


def _read(workspace: Workspace, path: str) -> Iterator[term_cache.Entry]:
    from hippo_dream.digests.record import digest_at

    digest = digest_at(workspace, path)
    for entry in digest.entries() if digest else ():
        at = entry.at.timestamp() if entry.at else None
        yield term_cache.Entry(entry.session, None, at, entry.text, (at, entry._replace(at=None)))
