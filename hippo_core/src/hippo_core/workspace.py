"""A workspace: a folder with `.hippo/hippo.toml` and notes."""

from pathlib import Path

from attrs import frozen

from hippo_core.errors import HippoError
from hippo_core.settings import WorkspaceSettings
from hippo_core.storage import Store

SETTINGS_FILE = ".hippo/hippo.toml"

PERSONAL = ("snapshots/", "sessions/", "reports/", "dream-state.json", "local/", "catalog/")
"""What stays out of git, below `.hippo/`. Plugins keep a person's data in `local/`."""


def settings_file(root: Path) -> Path:
    """A cloned repository could aim a link anywhere, so this file is never reached by one."""
    file = root / SETTINGS_FILE
    for place in (file.parent, file):
        if place.is_symlink():
            raise HippoError(f"{place} is a link, which hippo does not follow; use a real path")
    return file


@frozen
class Workspace:
    root: Path
    settings: WorkspaceSettings
    store: Store

    def is_note(self, path: str) -> bool:
        """Whether a file at this workspace path would be a note."""
        folder = "" if self.settings.notes_dir == "." else f"{self.settings.notes_dir}/"
        return (
            path.startswith(folder)
            and path.lower().endswith(".md")
            and path != self.settings.log_path
            and "/." not in f"/{path[len(folder) :]}"
            and "//" not in f"/{path}"
        )

    def holds(self, path: str) -> bool:
        """Whether something is at this path, within the store's reach."""
        try:
            return self.store.exists(path)
        except HippoError:
            return False

    def note_paths(self) -> list[str]:
        return [path for path in self.store.walk(self.settings.notes_dir) if self.is_note(path)]
