"""Points each session at the workspace's catalog, once one has been built."""

from collections.abc import Callable, Iterable

from hippo_core.app import Hippo
from hippo_core.providers import hookimpl
from hippo_core.stored_data import StoredData, clean_file
from hippo_core.workspace import Workspace

HIPPO_API = 1
WORKSPACE_FOLDER = ".hippo/catalog/"


@hookimpl
def hippo_opening(workspace: Workspace) -> Iterable[str]:
    router = f"{WORKSPACE_FOLDER}MEMORY.md"
    if workspace.holds(router):
        # In full, since a worktree has no copy of an ignored file.
        yield f"The notes are indexed in {workspace.root / router}; read it before a sizeable task."


class _Catalog(StoredData):
    personal = rebuildable = (WORKSPACE_FOLDER.removeprefix(".hippo/"),)

    def erase_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        """It quotes the notes as they were when it was built."""
        for workspace in app.all_workspaces():
            for path in workspace.store.walk(WORKSPACE_FOLDER.rstrip("/")):
                clean_file(workspace.store, path, clean)


@hookimpl
def hippo_stored_data() -> list[StoredData]:
    return [_Catalog()]
