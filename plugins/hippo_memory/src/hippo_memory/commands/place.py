"""Which store a command writes to."""

from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.workspace import SETTINGS_FILE, Workspace


def workspace_here(app: Hippo) -> Workspace | None:
    """Unlike `app.workspace`, never the machine's default, which is some other project's."""
    here = Path.cwd()
    if app.chosen_workspace or any((up / SETTINGS_FILE).is_file() for up in (here, *here.parents)):
        return app.workspace
    root = app.registered_root_for(here)
    return app.open_workspace(root) if root else None
