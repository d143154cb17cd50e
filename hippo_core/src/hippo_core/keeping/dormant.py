"""Opens the personal files of a workspace whose settings are on another branch, or gone."""

from __future__ import annotations

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from attrs import evolve

from hippo_core.keeping.copying import settings_files

if TYPE_CHECKING:
    from hippo_core.keeping.keep import Keep
    from hippo_core.storage import Store
    from hippo_core.workspace import Workspace


def dormant_views(
    keep: Keep, open_folder: Callable[[Path, Store | None], Workspace]
) -> list[Workspace]:
    """The copy, and the tree if it still has the files. None for a workspace that is in use."""
    copy = evolve(open_folder(keep.copy, None), keep=keep, dormant=True)
    lacking = [path for path in settings_files(copy) if not (keep.root / path).exists()]
    if not keep.is_marked or not settings_files(copy):
        return [copy]
    if not lacking:
        return []
    store = _WithSettings(open_folder(keep.root, None).store, copy.store, lacking)
    return [copy, evolve(copy, root=keep.root, store=cast("Store", store))]


class _WithSettings:
    def __init__(self, tree: Store, copy: Store, lacking: Collection[str]) -> None:
        self._tree, self._copy, self._lacking = tree, copy, lacking

    def __getattr__(self, name: str) -> Any:
        return getattr(self._tree, name)

    def read(self, path: str) -> bytes | None:
        return (self._copy if path in self._lacking else self._tree).read(path)

    def exists(self, path: str) -> bool:
        return path in self._lacking or self._tree.exists(path)
