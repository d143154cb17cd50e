"""Lists a folder once, however many sources look through it for their transcripts."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from operator import attrgetter

Entries = Sequence[os.DirEntry[str]]

_listed: ContextVar[dict[str, Entries]] = ContextVar("listed")


@contextmanager
def listing_once() -> Iterator[None]:
    """Within the block, `entries_in` repeats its first answer for each folder."""
    token = _listed.set({})
    try:
        yield
    finally:
        _listed.reset(token)


def entries_in(folder: str) -> Entries:
    """In the order of their names."""
    listed = _listed.get({})
    if folder not in listed:
        with os.scandir(folder) as entries:
            listed[folder] = tuple(sorted(entries, key=attrgetter("name")))
    return listed[folder]
