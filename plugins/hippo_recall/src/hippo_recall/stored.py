"""How a session or a text is erased from what this plugin writes."""

import json
from collections.abc import Callable, Collection

from hippo_core.app import Hippo
from hippo_core.sessions import all_records, record_path
from hippo_core.stored_data import StoredData, clean_file
from hippo_core.workspace import Workspace
from hippo_recall.deliveries import DELIVERED


class SessionData(StoredData):
    """Records and the log shorten text, and may cut a secret where `clean` no longer knows it."""

    def knows_session(self, app: Hippo, session: str) -> bool:
        return DELIVERED.of(app, session).exists()

    def erase_sessions(self, app: Hippo, sessions: Collection[str]) -> None:
        DELIVERED.erase(app, sessions)

    def erase_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        for workspace in app.all_workspaces():
            records = all_records(workspace, app.warn)
            if any("[redacted" in f"{record.task}{record.no_change}" for record in records):
                _rewrite_log(app, workspace)
            clean_file(workspace.store, workspace.settings.log_path, clean)

    def erase_derived(self, app: Hippo, sessions: Collection[str]) -> None:
        from hippo_recall.sessions.deriving import derive_record

        for workspace in app.all_workspaces():
            for id in () if workspace.dormant else sessions:
                if workspace.store.exists(record_path(id)):
                    derive_record(app, workspace, id)
            _rewrite_log(app, workspace)


class TrailData(StoredData):
    rebuildable_in_home = ("derived",)

    def erase_derived(self, app: Hippo, sessions: Collection[str]) -> None:
        from hippo_recall.trail.tables import AMONG, erase

        families = f"SELECT session FROM labels WHERE kind = 'member' AND name {AMONG}"
        erase(app, f"DELETE FROM sessions WHERE number IN ({families})", json.dumps([*sessions]))

    def erase_items(self, app: Hippo, ids: Collection[str]) -> None:
        from hippo_recall.trail.tables import AMONG, erase

        erase(app, f"DELETE FROM items WHERE id {AMONG}", json.dumps([*ids]))

    def erase_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        """Only lessons: all else comes from turns, and goes when those change."""
        from hippo_recall.trail.tables import erase

        changed = "text > '' AND (clean(text) != text OR clean(files) != files)"
        holders = f"SELECT session FROM items WHERE {changed}"
        erase(app, f"DELETE FROM sessions WHERE number IN ({holders})", clean=clean)


def _rewrite_log(app: Hippo, workspace: Workspace) -> None:
    from hippo_recall.sessions.log import write_log

    if workspace.store.exists(workspace.settings.log_path):
        with app.as_warning():
            write_log(app, workspace)
