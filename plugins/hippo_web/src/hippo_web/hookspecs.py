"""The hooks that other plugins implement to join the dashboard."""

# mypy: disable-error-code="empty-body"
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from hippo_core.app import Hippo
from hippo_core.providers import OnFailure, hookspec
from hippo_core.workspace import Workspace

Scope = Literal["read", "remember", "curate"]


class Page(NamedTuple):
    title: str
    path: str
    """One segment, whose handlers also answer below it. A `.css` is every page's stylesheet."""
    module: str
    """The dotted name of the module with the handlers, which is imported on the first visit.

    Its templates are in the folder `templates` beside it. Those of `static` there are public.
    """
    section: str | None = None
    """Its heading in the menu. Without one it is not listed."""
    position: int = 100
    """Lower ones come first in the menu."""
    scope: Scope = "read"
    """Who sees it in the menu. Each handler states what it needs itself."""
    served: bool = False
    """Whether `hippo serve` offers it to the holders of keys."""
    item_kind: str | None = None
    """Search links each `Item` of this kind to `PATH/ID`."""
    is_used: Callable[[Hippo], bool] | None = None
    """While it says no, the page is left out of the menu but answers. Every page asks: be quick."""


@hookspec(Page, OnFailure.WARN)
def hippo_pages() -> Iterable[Page]:
    """Add pages to the dashboard."""


@hookspec(str, OnFailure.STOP)
def hippo_human_names(workspace: Workspace) -> Iterable[str]:
    """Give the names under which a report counts as a person's. No key may take one."""
