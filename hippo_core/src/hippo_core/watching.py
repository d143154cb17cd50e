"""The files whose first touch is worth a hook's work. Every hook imports this: keep it light."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from hippo_core.app import Hippo
    from hippo_core.workspace import Workspace


def watch(
    app: Hippo, workspace: Workspace, name: str, stamp: str, paths: Callable[[], Iterable[str]]
) -> None:
    """Replace the workspace's list called `name`, unless it was made with the same `stamp`.

    A path has forward slashes. It stands for each file whose own path ends with it.
    """
