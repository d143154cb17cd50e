"""Declares this plugin's page, and what it stores: a summary of each session."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from hippo_core.app import Hippo
from hippo_core.providers import hookimpl
from hippo_core.stored_data import SessionFiles, StoredData

if TYPE_CHECKING:
    from hippo_web.hookspecs import Page

HIPPO_API = 1
# Raise the number whenever a rule for marking turns changes.
SUMMARIES = SessionFiles("derived", "activity-2")


class _Summaries(StoredData):
    rebuildable_in_home = ("derived",)

    def erase_derived(self, app: Hippo, sessions: Collection[str]) -> None:
        SUMMARIES.erase(app, sessions)


@hookimpl
def hippo_stored_data() -> list[StoredData]:
    return [_Summaries()]


@hookimpl(optionalhook=True)
def hippo_pages() -> "list[Page]":
    from hippo_web.hookspecs import Page

    return [Page("Activity", "/activity", "hippo_activity.pages.activity", "", 11, served=True)]
