"""Announces the folder store and the embedded index."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from hippo_core.providers import Provider, Settings, hookimpl
from hippo_core.stored_data import StoredData

if TYPE_CHECKING:
    from hippo_core.storage import Index, Store

HIPPO_API = 1


def _store(settings: Settings, root: Path) -> Store:
    from hippo_local.folder_store import FolderStore

    return FolderStore(root)


def _index(settings: Settings, home: Path) -> Index:
    from hippo_local.index import LocalIndex

    return LocalIndex(home / "history")


@hookimpl
def hippo_stores() -> list[Provider[Callable[[Settings, Path], Store]]]:
    return [Provider("local", "Plain files in the workspace's folder", _store)]


@hookimpl
def hippo_indexes() -> list[Provider[Callable[[Settings, Path], Index]]]:
    return [Provider("local", "A SQLite archive with a tantivy search index", _index)]


@hookimpl
def hippo_stored_data() -> list[StoredData]:
    from hippo_local.stored import StoredHistory

    return [StoredHistory()]
