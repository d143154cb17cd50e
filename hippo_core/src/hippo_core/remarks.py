"""What plugins tell a person about a project: after setting up, in the overview, on a page."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from hippo_core.errors import HippoError

if TYPE_CHECKING:
    from hippo_core.app import Hippo
    from hippo_core.gate import Changes
    from hippo_core.storage import Session
    from hippo_core.workspace import Workspace

Occasion = Literal["introduction", "overview", "dashboard"]
"""The end of `setup` and `init`, which may take seconds; bare `hippo`, which is quick and lists
only what needs attention; the dashboard's home page, where each remark is a panel."""


class Urgency(IntEnum):
    """Of all the steps that are offered, a person is given the most urgent."""

    IDEA = 0
    SOMETIME = 1
    DUE = 2
    WAITING = 3
    """Work is done, and only a person's answer is missing."""
    BLOCKING = 4
    """hippo cannot do its job without it."""


class NextStep(NamedTuple):
    command: str
    purpose: str
    urgency: Urgency = Urgency.IDEA


class Remark(NamedTuple):
    """Its texts are redacted already."""

    topic: str
    """A word or two."""
    text: str
    """A sentence, with commands and names between backticks."""
    examples: Sequence[str] = ()
    step: NextStep | None = None
    page: str | None = None
    """The address of the dashboard's page that has the rest."""


class Project:
    """A workspace, or a repository that has none yet."""

    def __init__(self, app: Hippo, root: Path, workspace: Workspace | None = None) -> None:
        self._app, self.root, self.workspace = app, root, workspace

    @classmethod
    def at_hand(cls, app: Hippo) -> Project | None:
        """The repository in which this runs comes before a default workspace elsewhere."""
        workspace, here = None, app.checkout(Path.cwd())
        with app.as_warning():
            workspace = app.workspace
        if here and not (
            workspace and (app.chosen_workspace or _covers(app, workspace, here.root))
        ):
            return cls(app, here.project)
        return cls(app, workspace.root, workspace) if workspace else None

    @cached_property
    def sessions(self) -> list[Session]:
        """This person's own, without sub-agents. The one that ended last comes first."""
        project = self._app.project(self.root)
        found = (s for s in self._app.index.sessions() if s.project == project and s.ended)
        own = (session for session in found if not (session.owner or session.parent))
        if str(self._app.in_project(self.root)) != project:
            own = (
                s
                for s in own
                if s.cwd
                and self._app.in_project(Path(s.cwd)).is_relative_to(
                    self._app.in_project(self.root)
                )
            )
        return sorted(own, key=lambda session: (session.ended, session.id), reverse=True)

    @cached_property
    def changes(self) -> Changes | None:
        """None if nothing was ever proposed, which spares importing the gate."""
        if not (self.workspace and self.workspace.store.exists(".hippo/proposals")):
            return None
        from hippo_core.gate import Changes

        return Changes(self._app, self.workspace)

    @cached_property
    def to_review(self) -> tuple[int, int]:
        """How many changes wait, and how many applied ones are unread. A group counts once."""
        if not (changes := self.changes):
            return 0, 0
        unread = {change.group for change in changes.decided() if change.state == "unread"}
        return len({change.group for change in changes.waiting()}), len(unread)


def _covers(app: Hippo, workspace: Workspace, repository: Path) -> bool:
    is_same = app.project(workspace.root) == app.project(repository)
    return is_same or repository.is_relative_to(workspace.root)


def patience(seconds: float, complaint: str) -> Callable[[str, int, int], None]:
    """To pass as `progress`: it stops the work with a `HippoError` once the time is up."""
    deadline = time.monotonic() + seconds

    def in_time(doing: str, done: int, total: int) -> None:
        if time.monotonic() > deadline:
            raise HippoError(complaint)

    return in_time
