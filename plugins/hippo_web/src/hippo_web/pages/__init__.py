"""The table of pages. `hippo_web.handling` shows how to write one."""

from importlib.util import find_spec
from typing import NamedTuple

from hippo_web.handling import Scope


class Page(NamedTuple):
    title: str
    path: str
    """One segment. The module's handlers answer this address and those below it."""
    module: str
    """In this package. It is imported on the first visit."""
    needs: str | None = None
    """The package of the plugin without which the page does not exist."""
    section: str | None = None
    """Its heading in the menu. Without one it is not listed."""
    scope: Scope = "read"
    """Who sees it in the menu. Each handler states what it needs itself."""


PAGES = (
    Page("Home", "/", "home", section=""),
    Page("Review", "/review", "review", section=""),
    Page("Search", "/search", "search", section=""),
    Page("Sessions", "/sessions", "sessions", section="History"),
    Page("Activity", "/activity", "activity", "hippo_activity", "History"),
    Page("Notes", "/notes", "notes", section="Memory"),
    Page("Memories", "/memories", "memories", "hippo_memory", "Memory"),
    Page("Conflicts", "/conflicts", "conflicts", "hippo_memory", "Memory"),
    Page("Facts", "/facts", "facts", "hippo_facts", "Memory"),
    Page("Inbox", "/inbox", "inbox", "hippo_facts", "Memory"),
    Page("Packs", "/packs", "packs", "hippo_packs", "System"),
    Page("Themes", "/themes", "theme", "hippo_packs", "System"),
    Page("Health", "/health", "health", section="System"),
    Page("Setup", "/setup", "setup", "hippo_facts", "System", "curate"),
    Page("Theme", "/theme.css", "theme", "hippo_packs"),
)


def installed_pages() -> list[Page]:
    return [page for page in PAGES if page.needs is None or find_spec(page.needs)]
