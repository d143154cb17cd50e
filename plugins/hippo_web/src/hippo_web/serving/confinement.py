"""A `Hippo` for someone who may see one workspace and nothing else of this machine."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.storage import (
    Bookmark,
    Index,
    IndexWriter,
    Mention,
    NewTurn,
    Redacted,
    Scope,
    Session,
    Team,
    Turn,
)
from hippo_core.workspace import Workspace

if TYPE_CHECKING:
    from hippo_core.exclusion import Exclusion
    from hippo_core.sources import SessionSource

__all__ = ["ConfinedHippo"]

# Not within a longer path. In a tool's output, a colour code such as `[90m` can come before.
_PATH_START = r"(?:(?<![\w.-])|(?<=\[\dm)|(?<=[\[;]\d\dm))"
# A summary or a title can end in the middle of a folder.
_CUT_PATH = re.compile(rf"(?=/){_PATH_START}(/[^\s<>/…][^\s<>:…]{{1,300}})…")


class ConfinedHippo(Hippo):
    """Code that is handed one needs no checks of its own: the rest of the machine is not there.

    `name` goes on what it records, in place of the name of the machine's owner.
    """

    confined = True

    def __init__(
        self, root: Path, name: str, warn: Callable[[str], None] = lambda message: None
    ) -> None:
        super().__init__(root, warn)
        self._root, self._name = root, name

    def fresh(self, warn: Callable[[str], None]) -> Hippo:
        return ConfinedHippo(self._root, self._name, warn)

    def next_run(self, warn: Callable[[str], None]) -> Hippo:
        following = super().next_run(warn)
        # An ingest may have given the project another clone's folder.
        if following.project(self._root) != self.project(self._root):
            vars(following).pop("whole_index", None)
        return following

    def open_index(self, name: str) -> Index:
        return _ProjectIndex(super().open_index(name), self.project(self._root), self.hide_folders)

    @cached_property
    def exclusion(self) -> Exclusion:
        """Judged from all of history, since a session's kin may be another project's."""
        return Hippo(self._root).exclusion

    def source(self, name: str | None) -> SessionSource:
        raise HippoError("a key cannot read the host's transcripts; ask the host to run this")

    def owner_in(self, root: Path) -> str:
        return self._name

    @property
    def registered_roots(self) -> list[Path]:
        return [self._root]

    def open_workspace(self, root: Path) -> Workspace:
        if root != self._root:
            raise HippoError("a key opens only the workspace that it was made for")
        return super().open_workspace(root)

    def hide_folders(self, text: str) -> str:
        for pattern, stand_in in self._stand_ins:
            text = pattern.sub(stand_in, text)
        return _CUT_PATH.sub(self._hidden_if_folder, text) if "…" in text else text

    def _hidden_if_folder(self, cut: re.Match[str]) -> str:
        return "…" if any(folder.startswith(cut[1]) for folder in self._folders) else cut[0]

    @cached_property
    def _folders(self) -> dict[str, str]:
        """The stand-in for each."""
        folders = {
            Path.home(): "~",
            self.home: "$HIPPO_HOME",
            Path(self.project(self._root)): "$PROJECT",
            self._root: "$WORKSPACE",
        }
        return {str(f): name for given, name in folders.items() for f in (given, given.resolve())}

    @cached_property
    def _stand_ins(self) -> list[tuple[re.Pattern[str], str]]:
        names = self._folders
        # A page's own addresses stay, even if the workspace's folder is /notes.
        start = rf'{_PATH_START}(?<!href=")(?<!action=")(?<!src=")'
        return [
            (re.compile(rf"(?={re.escape(path)}){start}{re.escape(path)}(?![\w-])"), names[path])
            for path in sorted(names.keys() - {"/"}, key=len, reverse=True)
        ]


class _ProjectIndex:
    """Read-only. Another project's session is answered for like one that never existed."""

    def __init__(self, whole: Index, project: str, hide_folders: Callable[[str], str]) -> None:
        self._whole, self._project, self._hide_folders = whole, project, hide_folders

    @property
    def team(self) -> Team | None:
        return None

    def writer(self, *, wait: float) -> AbstractContextManager[IndexWriter]:
        raise HippoError("a key cannot change history; ask the host to run this")

    def bookmarks(self) -> Mapping[str, Bookmark]:
        return {}

    def forgotten(self) -> Collection[str]:
        return ()

    def export(self, session: str) -> Iterable[NewTurn]:
        return self._whole.export(session) if self.session(session) else ()

    def session(self, id: str) -> Session | None:
        found = self._whole.session(id)
        return found if found and found.project == self._project else None

    def sessions(self, *, prefix: str = "", after_revision: int = 0) -> Sequence[Session]:
        found = self._whole.sessions(prefix=prefix, after_revision=after_revision)
        return [session for session in found if session.project == self._project]

    def turns(self, session: str, start: int = 0, stop: int | None = None) -> Iterable[Turn]:
        return self._whole.turns(session, start, stop) if self.session(session) else ()

    def around(self, session: str, ordinal: int, reach: int) -> Sequence[Turn]:
        found = self._whole.around(session, ordinal, reach) if self.session(session) else ()
        return self._with_folders_hidden(found)

    def mentions(self, session: str) -> Iterable[tuple[int, Mention]]:
        return self._whole.mentions(session) if self.session(session) else ()

    def search(
        self,
        weights: Mapping[str, float],
        scope: Scope,
        *,
        prose: bool,
        require: Collection[str],
        limit: int,
    ) -> Sequence[Turn]:
        if scope.project not in (None, self._project):
            return ()
        own = evolve(scope, project=self._project)
        found = self._whole.search(weights, own, prose=prose, require=require, limit=limit)
        return self._with_folders_hidden(found)

    def frequencies(self, terms: Collection[str]) -> tuple[int, Mapping[str, int]]:
        total, held = self._whole.frequencies(terms)
        # Or the correction of a typo would spell out another project's words.
        return total, {term: n if n and self._holds(term) else 0 for term, n in held.items()}

    def check(self) -> str | None:
        return self._whole.check() and "the index needs repair; ask the host to run `hippo doctor`"

    def _holds(self, term: str) -> bool:
        return any(
            self.search({term: 1.0}, Scope(), prose=prose, require=(), limit=1)
            for prose in (True, False)
        )

    def _with_folders_hidden(self, turns: Iterable[Turn]) -> list[Turn]:
        """Before a snippet is cut and marked, which can split a path."""
        return [evolve(turn, text=Redacted(self._hide_folders(turn.text))) for turn in turns]
