"""Which store holds a workspace's memories, and which the global ones."""

import os
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.keeping import Keep
from hippo_core.workspace import SETTINGS_FILE, Workspace
from hippo_memory import database
from hippo_memory.store import MemoryStore


def workspace_here(app: Hippo) -> Workspace | None:
    """Unlike `app.workspace`, never the machine's default, which is some other project's."""
    here = Path.cwd()
    if app.chosen_workspace or any((up / SETTINGS_FILE).is_file() for up in (here, *here.parents)):
        return app.workspace
    root = app.registered_root_for(here)
    return app.open_workspace(root) if root else None


def store_for(app: Hippo, workspace: Workspace | None) -> MemoryStore:
    if workspace is None:
        if app.confined:
            raise HippoError("a key does not reach the host's global memories")
        return MemoryStore(app.home / database.FILE, is_global=True, hidden=app.hidden_sessions)
    in_tree = _in_work_tree(workspace)
    if workspace.keep is None:
        return in_tree
    with app.as_warning():
        move_to_keep(workspace)
    store = _in_keep(workspace, workspace.keep)
    return in_tree if in_tree.exists and not store.sql("SELECT 1 FROM memories LIMIT 1") else store


def move_to_keep(workspace: Workspace) -> None:
    if workspace.keep and (in_tree := _in_work_tree(workspace)).exists:
        from hippo_memory.taking_in import take_in

        store = _in_keep(workspace, workspace.keep)
        if _can_write(in_tree.path) and _can_write(store.path):
            take_in(store, in_tree)


def store_to_add_to(app: Hippo, workspace: Workspace | None) -> MemoryStore:
    """An agent's sandbox may let it write only to the project. The next run outside takes it in."""
    store = store_for(app, workspace)
    return store if workspace is None or _can_write(store.path) else _in_work_tree(workspace)


def _in_keep(workspace: Workspace, keep: Keep) -> MemoryStore:
    path = keep.folder / database.FILE
    return MemoryStore(path, is_global=False, hidden=workspace.hidden_sessions, keep=keep)


def _in_work_tree(workspace: Workspace) -> MemoryStore:
    path = workspace.root / ".hippo" / "local" / database.FILE
    # A cloned repository could aim a link anywhere.
    beside = (path.with_suffix(suffix) for suffix in (".db", ".db-wal", ".db-shm", ".lock"))
    for place in (path.parent.parent, path.parent, *beside):
        if place.is_symlink():
            raise HippoError(f"{place} is a link, which hippo does not follow; use a real path")
    return MemoryStore(path, is_global=False, hidden=workspace.hidden_sessions)


def _can_write(file: Path) -> bool:
    return os.access(next(folder for folder in file.parents if folder.exists()), os.W_OK)


def stores_for(app: Hippo, workspace: Workspace | None) -> list[MemoryStore]:
    return [store_for(app, place) for place in places_for(app, workspace)]


def places_for(app: Hippo, workspace: Workspace | None) -> list[Workspace | None]:
    """Whose stores count here. None stands for the global one."""
    own: list[Workspace | None] = [workspace] if workspace else []
    return own if app.confined else [*own, None]
