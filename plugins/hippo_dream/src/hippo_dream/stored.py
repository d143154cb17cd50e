"""What dreams keep in a workspace for one person."""

from collections.abc import Callable

from hippo_core.app import Hippo
from hippo_core.stored_data import StoredData, clean_file

REPORTS = ".hippo/reports"
STATE_FILE = ".hippo/dream-state.json"


class DreamRecords(StoredData):
    personal = ("reports/", "dream-state.json")

    def erase_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        for workspace in app.all_workspaces():
            for path in workspace.store.walk(REPORTS):
                clean_file(workspace.store, path, clean)
