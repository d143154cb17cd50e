"""Finds the project and the workspace of a folder, across worktrees, clones and moves."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hippo_core import hookspecs
from hippo_core.errors import HippoError
from hippo_core.providers import Checkout
from hippo_core.workspace import SETTINGS_FILE

if TYPE_CHECKING:
    from hippo_core.plugins import Plugins
    from hippo_core.project_map import ProjectMap
    from hippo_core.settings import Config

__all__: list[str] = []


class Locating(ABC):
    """The part of `Hippo` that says where things are. It opens no workspace and no index."""

    def __init__(self, home: Path, workspace: Path | None) -> None:
        self.home = home
        self.workspace_option = workspace
        self._checkouts: dict[Path, Checkout | None] = {}

    @cached_property
    @abstractmethod
    def plugins(self) -> Plugins: ...

    @cached_property
    @abstractmethod
    def config(self) -> Config: ...

    @abstractmethod
    def warn(self, message: str) -> None: ...

    @cached_property
    def project_map(self) -> ProjectMap:
        """What ingest has found out. It is core's own: ask the methods below."""
        from hippo_core.project_map import ProjectMap

        return ProjectMap.load(self.home)

    def checkout(self, path: Path) -> Checkout | None:
        """The working copy that holds `path`, or that held it before it was moved or deleted."""
        if not os.path.exists(path) and (gone := self.project_map.vanished_around(_real(path))):
            return Checkout(*gone)
        if path not in self._checkouts:
            self._checkouts[path] = self.plugins.first(hookspecs.hippo_checkout, path)
        return self._checkouts[path]

    def project(self, path: Path) -> str:
        """What identifies the project that a folder belongs to."""
        checkout = self.checkout(path)
        return self.project_map.project_of(str(checkout.project if checkout else path.resolve()))

    def other_clones(self, project: Path) -> list[Path]:
        """The main folders of the project's further clones that are on disk."""
        known = self.project_map
        clones = (folder for folder in sorted(known.clones) if os.path.exists(folder))
        return [
            Path(f) for f in clones if f != str(project) and known.project_of(f) == str(project)
        ]

    def in_main_checkout(self, path: Path) -> Path:
        """The same place in the repository's main working copy."""
        path = path.resolve()
        checkout = self.checkout(path)
        if checkout is None or not path.is_relative_to(checkout.root):
            return path
        return checkout.project / path.relative_to(checkout.root)

    def in_project(self, path: Path) -> Path:
        """The same place in the project's folder, which may be another clone's."""
        place, checkout = self.in_main_checkout(path), self.checkout(path)
        if checkout is None or not place.is_relative_to(checkout.project):
            return place
        return self.project(path) / place.relative_to(checkout.project)

    def same_places(self, path: Path) -> list[Path]:
        """Where to look for a workspace that holds `path`. A clone's own workspace comes first."""
        places = [self.in_main_checkout(path), path.resolve()]
        if (other := self.in_project(path)) not in places and not self.registered_root_for(path):
            places.append(other)
        return places

    @property
    def registered_roots(self) -> list[Path]:
        roots = (Path(folder).expanduser().resolve() for folder in self.config.workspaces)
        return [root for root in roots if (root / SETTINGS_FILE).is_file()]

    def registered_root_for(self, folder: Path) -> Path | None:
        """The innermost registered workspace that holds `folder`, also by way of a worktree."""
        for place in (folder.resolve(), self.in_main_checkout(folder)):
            holders = [root for root in self.registered_roots if place.is_relative_to(root)]
            if holders:
                return max(holders, key=lambda root: len(root.parts))
        return None

    @property
    def chosen_workspace(self) -> Path | str | None:
        """The workspace that was asked for by name, if any."""
        return self.workspace_option or os.environ.get("HIPPO_WORKSPACE")

    @cached_property
    def workspace_root(self) -> Path | None:
        if self.chosen_workspace:
            origin = "-w" if self.workspace_option else "HIPPO_WORKSPACE"
            return _existing_workspace(self.chosen_workspace, f"correct {origin}")
        here = Path.cwd()
        for folder in (here, *here.parents):
            if (folder / SETTINGS_FILE).is_file():
                # A worktree has a copy of the workspace, but the records are in the original.
                original = self.in_main_checkout(folder)
                registered = self.registered_roots
                return original if folder not in registered and original in registered else folder
        if not self.config.workspace:
            return None
        return _existing_workspace(self.config.workspace, "run `hippo config unset workspace`")

    def require_workspace_root(self) -> Path:
        if self.workspace_root is None:
            raise HippoError("there is no workspace here; run `hippo init` in your project")
        return self.workspace_root

    def copy_at_hand(self, root: Path) -> Path:
        """A workspace's place in the linked worktree where this runs, if any. It may not exist."""
        if self.chosen_workspace:
            return root
        here, original = self.checkout(Path.cwd()), self.checkout(root)
        if here and original and original.root == here.project:
            return here.root / root.relative_to(original.root)
        return root

    @cached_property
    def _worktree_root(self) -> Path | None:
        root = self.workspace_root and self.copy_at_hand(self.workspace_root)
        is_other = root and root != self.workspace_root and (root / SETTINGS_FILE).is_file()
        return root if is_other else None

    def warn_if_not_at_hand(self, root: Path) -> None:
        """After changing the notes in `root`, where someone in a worktree would not look."""
        with suppress(FileNotFoundError):  # The folder where this started may be gone.
            if self.copy_at_hand(root) != root:
                self.warn(f"the notes changed in the main checkout, {root}, not in this worktree")


def _real(path: Path) -> Path:
    try:
        return Path(os.path.realpath(path))
    except (OSError, ValueError):  # A transcript can name what no file system would accept.
        return path


def _existing_workspace(folder: Path | str, remedy: str) -> Path:
    root = Path(folder).expanduser().resolve()
    if not (root / SETTINGS_FILE).is_file():
        init = "hippo init --notes-dir ." if (root / "_hippo").is_dir() else "hippo init"
        raise HippoError(f"{root} is not a workspace; run `{init}` there, or {remedy}")
    return root
