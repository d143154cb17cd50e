"""The store through which every personal file is written: for its owner alone, and twice."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from attrs import evolve

from hippo_core.errors import BusyError, HippoError
from hippo_core.keeping import copying

if TYPE_CHECKING:
    from hippo_core.keeping.keep import Keep
    from hippo_core.workspace import Workspace


class KeptStore:
    def __init__(self, workspace: Workspace, keep: Keep) -> None:
        self._workspace, self._store, self._keep = workspace, workspace.store, keep

    def __getattr__(self, name: str) -> Any:
        """What the real store may also have, such as `swap`, which is only for notes."""
        return getattr(self._store, name)

    def read(self, path: str) -> bytes | None:
        return self._store.read(path)

    def exists(self, path: str) -> bool:
        return self._store.exists(path)

    def walk(self, folder: str) -> Sequence[str]:
        return self._store.walk(folder)

    def write(self, path: str, data: bytes) -> None:
        if not (self._is_personal(path) or path == self._workspace.settings.log_path):
            self._store.write(path, data)
            return
        getattr(self._store, "write_private", self._store.write)(path, data)
        if self._is_copied(path):
            try:
                copying.copy_out(self._made(), path)
            except (OSError, BusyError):
                # The file itself is written, and a later run can make up for the copy.
                with suppress(OSError):
                    self._keep.mark_behind()

    def delete(self, path: str) -> None:
        if self._is_copied(path):
            self._store.exists(path)  # Refuses a path that leaves the workspace.
            with suppress(OSError):
                (self._keep.copy / path).unlink()
        self._store.delete(path)

    def reconcile(self) -> None:
        """Have the copy hold exactly what the tree does, and only their owner read either."""
        if self._keep.token:
            workspace = evolve(self._workspace, keep=self._keep)
            for data in workspace.stored_data():
                with suppress(HippoError):  # The plugin says so when it is next used.
                    data.move_to_keep(workspace)
            private = [*workspace.personal_paths, workspace.settings.log_path]
            with self._keep.locked():
                copying.sweep_drafts(workspace, self._keep)
                copying.close_to_others(workspace, private)
                copying.bring_up_to_date(workspace, self._keep, copying.copied_places(workspace))
                self._keep.record.touch()

    def _made(self) -> Keep:
        if not self._keep.token:
            self._keep = self._keep.make()
            with suppress(HippoError):  # The next run tries again.
                self._store.write(self._keep.marker, b"")
            copying.bring_up_to_date(self._workspace, self._keep, ())
        return self._keep

    def _is_personal(self, path: str) -> bool:
        # Records are written even while a plugin cannot say what it reserves among the notes.
        if path.startswith(".hippo/"):
            return _is_among(path.removeprefix(".hippo/"), self._workspace.personal_records)
        return _is_among(path, self._workspace.personal_among_notes)

    def _is_copied(self, path: str) -> bool:
        return self._is_personal(path) and not _is_among(path, self._rebuildable)

    @cached_property
    def _rebuildable(self) -> list[str]:
        return copying.rebuildable_places(self._workspace)


def _is_among(path: str, places: Sequence[str]) -> bool:
    return any(path.startswith(place) if place.endswith("/") else path == place for place in places)
