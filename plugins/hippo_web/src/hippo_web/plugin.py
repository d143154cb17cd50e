"""Announces the dashboard's own pages, its hooks and its keys."""

from __future__ import annotations

from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from hippo_core.providers import hookimpl
from hippo_core.stored_data import Moves, StoredData

if TYPE_CHECKING:
    from hippo_web.hookspecs import Page

HIPPO_API = 1


class _Keys(StoredData):
    def relocate(self, home: Path, moves: Moves) -> None:
        moves.in_json_file(home / "keys.json")


@hookimpl
def hippo_stored_data() -> list[StoredData]:
    return [_Keys()]


@hookimpl
def hippo_hookspecs() -> list[ModuleType]:
    from hippo_web import hookspecs

    return [hookspecs]


# First, so that no other plugin takes these addresses.
@hookimpl(tryfirst=True)
def hippo_pages() -> list[Page]:
    from hippo_web.hookspecs import Page

    return [
        Page("Home", "/", "hippo_web.pages.home", "", 1, served=True),
        Page("Review", "/review", "hippo_web.pages.review", "", 2, served=True),
        Page("Search", "/search", "hippo_web.pages.search", "", 3, served=True),
        Page("Sessions", "/sessions", "hippo_web.pages.sessions", "", 4, served=True),
        Page("Notes", "/notes", "hippo_web.pages.notes", "", 5, served=True),
        Page("Health", "/health", "hippo_web.pages.health", "System", 35),
    ]
