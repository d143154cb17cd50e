"""Joins a workspace and its keep, and makes up for what happened to the tree in between."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from attrs import evolve

from hippo_core.errors import HippoError
from hippo_core.keeping import copying
from hippo_core.keeping.inodes import inode_of
from hippo_core.keeping.keep import Keep, find_keep, set_aside, taken_over
from hippo_core.keeping.store import KeptStore
from hippo_core.text import count

if TYPE_CHECKING:
    from hippo_core.app import Hippo
    from hippo_core.workspace import Workspace

_RECONCILE_SECONDS = 60 * 60


def with_keep(app: Hippo, workspace: Workspace) -> Workspace:
    keep, warn = _found(app, workspace), app.warn
    workspace = evolve(workspace, keep=keep)
    # Reading goes on in a sandbox, on a full disk or with a broken plugin. A later run catches up.
    with suppress(OSError, HippoError):
        if keep.root == workspace.root and keep.is_marked:
            _look_over(workspace, keep, warn)
        elif keep.token or copying.has_personal_files(workspace):
            keep = _settle(app, workspace, keep)
    keep = keep._replace(root=workspace.root)
    return evolve(workspace, keep=keep, store=KeptStore(workspace, keep))


def _found(app: Hippo, workspace: Workspace) -> Keep:
    return find_keep(app.home, workspace, lambda: app.in_main_checkout(workspace.root))


def _is_another_projects(keep: Keep, workspace: Workspace) -> bool:
    """Another folder with no settings is at its path. A new clone would have them."""
    if keep.root != workspace.root or not keep.inode or workspace.holds(".hippo"):
        return False
    return keep.inode != inode_of(str(workspace.root), surely=True)


def _settle(app: Hippo, workspace: Workspace, keep: Keep) -> Keep:
    """The marker goes last, so that a run that is killed before it starts again."""
    if not os.access(workspace.root, os.W_OK):
        return keep
    with keep.locked():
        found = keep = _found(app, workspace)
        if _is_another_projects(keep, workspace):
            set_aside(keep)
            return _found(app, workspace)
        if keep.root != workspace.root:
            keep = taken_over(keep, workspace.root)
        elif not keep.is_marked:
            keep = keep._replace(unchecked=keep.unchecked or not keep.token).saved()
        keep.mark_behind()
        if not keep.is_marked:
            _bring_back(workspace, keep, copying.copied_places(workspace), app.warn)
            with suppress(HippoError):
                workspace.store.write(keep.marker, b"")
        if found.token not in ("", keep.token):
            workspace.store.delete(found.marker)
    with suppress(OSError, HippoError):
        KeptStore(evolve(workspace, keep=keep), keep).reconcile()
    return keep


def _look_over(workspace: Workspace, keep: Keep, warn: Callable[[str], None]) -> None:
    # Agents write into an inbox themselves, and `git clean` in the notes takes only that.
    among_notes = workspace.personal_among_notes
    if copying.differences(workspace, keep, [*among_notes, *copying.settings_files(workspace)]):
        with keep.locked(wait=2):
            cleaned = [
                place for place in among_notes if copying.was_cleaned(workspace, keep, place)
            ]
            _bring_back(workspace, keep, cleaned, warn)
            copying.close_to_others(workspace, among_notes)
            copying.bring_up_to_date(workspace, keep, among_notes)
    if abs(time.time() - keep.record.stat().st_mtime) > _RECONCILE_SECONDS:
        KeptStore(workspace, keep).reconcile()


def _bring_back(
    workspace: Workspace, keep: Keep, places: list[str], warn: Callable[[str], None]
) -> None:
    if brought := copying.bring_back(workspace, keep, places):
        warn(f"put back {count(brought, 'personal file')} that had gone from {workspace.root}")
