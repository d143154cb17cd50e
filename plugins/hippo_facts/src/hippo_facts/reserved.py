"""The files of a vault that are no notes."""

import posixpath

from hippo_core.errors import HippoError
from hippo_core.workspace import Reserved, Workspace

_FOLDERS = {"inbox": False, "secrets": False, "chronicle": True, "disputes": True}
"""The usual names, and whether each is written through the gate."""


def reserved_paths(workspace: Workspace) -> list[Reserved]:
    """Agents' hooks wait for this, so the configuration is parsed only if it names folders."""
    notes_dir = workspace.settings.notes_dir
    names = {name: name for name in _FOLDERS}
    try:
        data = workspace.store.read(posixpath.normpath(f"{notes_dir}/_hippo/config.yaml"))
        if data is None:
            return []
        if b"folders" in data:
            from hippo_facts.config import read_config

            config = read_config(workspace.store, notes_dir)
            names = {name: posixpath.relpath(getattr(config, name), notes_dir) for name in names}
    except HippoError:
        return []  # Core then keeps the inbox out by itself, and `hippo doctor` names the fault.
    folders = (Reserved(names[name], gated, name == "inbox") for name, gated in _FOLDERS.items())
    return [Reserved("_hippo"), Reserved("HANDBOOK.md"), *folders]
