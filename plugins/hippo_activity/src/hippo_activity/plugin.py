"""Declares what this plugin stores: a summary of each session, worked out from its turns."""

from collections.abc import Collection

from hippo_core.app import Hippo
from hippo_core.providers import hookimpl
from hippo_core.stored_data import SessionFiles, StoredData

HIPPO_API = 1
# Raise the number whenever a rule for marking turns changes.
SUMMARIES = SessionFiles("derived", "activity-1")


class _Summaries(StoredData):
    rebuildable_in_home = ("derived",)

    def erase_derived(self, app: Hippo, sessions: Collection[str]) -> None:
        SUMMARIES.erase(app, sessions)


@hookimpl
def hippo_stored_data() -> list[StoredData]:
    return [_Summaries()]
