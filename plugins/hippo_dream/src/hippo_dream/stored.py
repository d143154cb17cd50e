"""What dreams keep in a workspace for one person."""

from collections.abc import Callable, Collection
from datetime import timedelta

from hippo_core.app import Hippo
from hippo_core.stored_data import StoredData

DIGESTS = ".hippo/local/digests"
DIGEST_CACHES = "derived/digests-*"
"""In hippo's home."""
REPORTS = ".hippo/reports"
WAIT_SECONDS = 120
"""How long an erasure waits for a dream to end."""
STATE_FILE = ".hippo/dream-state.json"
FIRST_WINDOW = timedelta(hours=24)


class DreamRecords(StoredData):
    personal = ("reports/", "dream-state.json")

    def erase_sessions(self, app: Hippo, sessions: Collection[str]) -> None:
        from hippo_dream.erasing import erase_sources

        starts = [found.started if found else None for found in map(app.index.session, sessions)]
        since = None if None in starts else min(filter(None, starts))
        for workspace in app.all_workspaces():
            erase_sources(app, workspace, sessions, since)

    def erase_items(self, app: Hippo, ids: Collection[str]) -> None:
        from hippo_dream.erasing import erase_sources

        for workspace in app.all_workspaces():
            erase_sources(app, workspace, ids, None)

    def forget_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        """A dream that has read the text must end first, or it would write the text afterwards."""
        for workspace in app.all_workspaces():
            with app.lock("dream", workspace, wait=WAIT_SECONDS):
                pass

    def erase_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        from hippo_dream.erasing import erase_text

        for workspace in app.all_workspaces():
            erase_text(app, workspace, clean)


class StoredDigests(StoredData):
    """Erase after `DreamRecords`, which waits for a running dream."""

    rebuildable_in_home = (DIGEST_CACHES,)

    def knows_session(self, app: Hippo, session: str) -> bool:
        from hippo_dream.digests.record import has_digest

        return any(has_digest(workspace, session) for workspace in app.all_workspaces())

    def erase_sessions(self, app: Hippo, sessions: Collection[str]) -> None:
        from hippo_dream.digests.erasing import erase_sessions

        erase_sessions(app, sessions)

    def erase_items(self, app: Hippo, ids: Collection[str]) -> None:
        from hippo_dream.digests.erasing import erase_entries

        erase_entries(app, ids)

    def forget_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        """The cache may have the text from a digest that has changed since."""
        from hippo_dream.digests.cache import drop_cache

        drop_cache(app)

    def erase_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        from hippo_dream.digests.erasing import erase_text

        erase_text(app, clean)

    def erase_derived(self, app: Hippo, sessions: Collection[str]) -> None:
        from hippo_dream.digests.erasing import erase_unfounded

        erase_unfounded(app, sessions)
