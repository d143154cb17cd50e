"""Gives each session that an ingest reads its project, and keeps from a team what is not theirs."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hippo_core.app import Hippo
from hippo_core.grouping.regrouping import changing, follow_repositories, place_sessions
from hippo_core.grouping.surveying import find_live
from hippo_core.storage import Mention, NewTurn

if TYPE_CHECKING:
    from hippo_core.grouping.matching import Matching
    from hippo_core.sources import SessionInfo


class Admitting:
    """One ingest's part in the grouping. Make it before reading, and `finish` it afterwards.

    An index of one's own takes every session, which is placed later. A team's cannot take one
    back, so a session whose folder is gone waits there for proof: signs are not enough.
    """

    def __init__(self, app: Hippo, wait: float) -> None:
        self._app, self._wait = app, wait
        self._withheld: dict[str, str | None] = {}
        self._proven: dict[str, str] = {}
        follow_repositories(app, wait=wait)

    def project(self, cwd: str | None) -> str | None:
        if not cwd:
            return None
        app, folder = self._app, os.path.realpath(cwd)
        if app.project_map.vanished_around(Path(folder)) and (
            not app.index.team or folder in app.index.team.projects
        ):
            return folder  # Another repository's worktree may have been there since.
        return app.project(Path(cwd))

    def withholds(
        self, key: str, session: SessionInfo, turns: Sequence[NewTurn], folder: str | None
    ) -> bool:
        """Whether a team must not get this transcript, given turns of it that begin in `folder`."""
        if not (team := self._app.index.team):
            return False
        from hippo_core.grouping.clues import Clues

        cwd, project = session.cwd or "", self.project(session.cwd) or ""
        mentions = [(0, Mention("enter", folder or cwd))]
        mentions += [(n, each) for n, turn in enumerate(turns) for each in turn.mentions]
        clues = Clues(cwd, lambda: mentions, lambda start, stop: turns[start:stop])
        if project not in team.projects:
            self._withheld.setdefault(key, cwd)
            if os.path.isabs(cwd) and not os.path.exists(cwd):
                matching, real = self._matching, os.path.realpath(cwd)
                if len(projects := matching.proven(clues) or matching.by_worktree(real)) == 1:
                    [proven] = projects
                    self._proven[os.path.realpath(matching.root_of([clues], cwd, proven))] = proven
        elif (
            project in self._matching.clones
            and not self._app.whole_index.session(session.id)
            and self._matching.owner(clues, cwd, project) not in (None, project)
        ):
            self._withheld[key] = None
        return key in self._withheld

    def finish(self, *, full: bool) -> dict[str, bool]:
        """Place what was stored. Says of each withheld transcript whether it may go after all."""
        app, withheld, self._withheld = self._app, self._withheld, {}
        if self._proven:
            with changing(app, self._wait) as known:
                known.inferred |= self._proven
        folders = {Path(cwd) for cwd in withheld.values() if cwd and os.path.isabs(cwd)}
        place_sessions(app, folders, full=full, wait=self._wait)
        shared = app.index.team.projects if app.index.team else {}
        return {key: self.project(cwd) in shared for key, cwd in withheld.items()}

    @cached_property
    def _matching(self) -> Matching:
        from hippo_core.grouping.matching import Matching

        return Matching(self._app.project_map, find_live(self._app, self._app.project_map, ()))
