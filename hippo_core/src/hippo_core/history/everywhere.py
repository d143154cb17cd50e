"""All the places that an erasure must reach, each as a `Hippo` that plugins can be handed."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.hookspecs import hippo_stored_data
from hippo_core.keeping import Keep, KeptStore, all_keeps, dormant_views
from hippo_core.settings import Config
from hippo_core.storage import Index
from hippo_core.stored_data import KEPT_IN_BACKUP, REPLACED, StoredData
from hippo_core.workspace import SETTINGS_FILE, Workspace

_Answer = TypeVar("_Answer")


class _Place(Hippo):
    def __init__(self, app: Hippo) -> None:
        super().__init__(app.workspace_option, app.warn)
        self.entry_points, self.plugins = app.entry_points, app.plugins
        self._asking = app

    def excluded_sessions(self) -> Collection[str]:
        return self._asking.excluded_sessions()

    def hidden_sessions(self) -> Collection[str]:
        """Erasing must reach what `exclude` hides."""
        return ()


class _Machine(_Place):
    """Also has the workspaces that nobody registered, and those on a branch without hippo."""

    def __init__(self, app: Hippo) -> None:
        super().__init__(app)
        self.home, self.config = app.home, app.config
        self.index = self.whole_index = app.whole_index
        self.workspace_root = None
        with suppress(HippoError):  # The default one may have moved, or be on another branch.
            self.workspace_root = app.workspace_root

    def all_workspaces(self) -> Iterator[Workspace]:
        return iter(self._workspaces)

    @cached_property
    def _workspaces(self) -> list[Workspace]:
        found = list(super().all_workspaces())
        tried = {*self.registered_roots, *(workspace.root for workspace in found)}
        for root in {keep.root.resolve() for keep in all_keeps(self.home)} - tried:
            if (root / SETTINGS_FILE).is_file():
                with self.as_warning():
                    found.append(self.open_workspace(root))
        for keep in all_keeps(self.home):
            with self.as_warning():
                found += dormant_views(keep, self.open_for_reading)
        return found


class _Replaced(_Place):
    """What one `hippo restore --replace` moved out of its way, laid out as in a backup."""

    def __init__(self, app: Hippo, folder: Path) -> None:
        super().__init__(app)
        self._folder, self.home = folder, folder / "home"
        self.config, self.workspace_root = Config({}, self.config_file), None

    def all_workspaces(self) -> Iterator[Workspace]:
        for root in sorted(self._folder.glob("workspace-*")):
            keep = Keep(root / KEPT_IN_BACKUP, root, token="replaced")
            yield evolve(self.open_for_reading(root), keep=keep, dormant=True)


def places(app: Hippo) -> list[Hippo]:
    """This machine comes first. For the holder of a key, there is only their workspace."""
    if app.confined:
        return [app]
    replaced = sorted(filter(Path.is_dir, (app.home / REPLACED).glob("*")))
    return [_Machine(app), *(_Replaced(app, folder) for folder in replaced)]


def indexes(app: Hippo) -> list[Index]:
    """Those that hold history. One's own stays behind when one moves to a team's."""
    if app.confined:
        return []
    found = [app.index]
    for name in app.providers.names("indexes") if app.index.team else ():
        with suppress(HippoError):  # Another team's index may lack its library or its settings.
            if name != app.config.index and not (own := app.open_index(name)).team:
                found.append(own)
    return [index for index in found if index.bookmarks() or index.sessions()]


def in_every_plugin(app: Hippo, act: Callable[[StoredData], _Answer]) -> list[_Answer]:
    answers = []
    for plugin, data in app.plugins.answers(hippo_stored_data):
        with app.plugins.blaming(plugin):
            answers.append(act(data))
    return answers


def reconcile_keeps(app: Hippo) -> None:
    """Leave no second copy of what has gone from a work tree."""
    for workspace in app.all_workspaces():
        if isinstance(workspace.store, KeptStore):
            workspace.store.reconcile()
