"""Finds a path's place in a repository, also where its working copy is gone or was elsewhere."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterator
from functools import cache
from pathlib import Path
from unicodedata import normalize

from hippo_core.app import Hippo
from hippo_core.work.records import Family

_WORKTREE = re.compile(r"(.*?)[/._-]+worktrees?/[^/]+")


class Places:
    """The working copies in which one family of sessions worked. `seen` has the paths it used."""

    def __init__(
        self, app: Hippo, family: Family, seen: Collection[str], tracked: Container[str]
    ) -> None:
        self._app, self._tracked = app, tracked
        self._project = family[0].project or family[0].cwd or ""
        self._projects = {self._project}
        self._gone: list[str] = []
        self._live_root = cache(self._find_live_root)
        starts = [s for s in family if s.cwd and s.project == family[0].project]
        for session in starts:
            start = os.path.normpath(session.cwd or "")
            is_here = not session.elsewhere and os.path.isdir(start)
            if is_here and (checkout := app.checkout(Path(start))):
                self._projects.add(str(checkout.project))  # perhaps a second clone
            elif self._in_live_copy(start) is None:
                self.add_copy(self._top_of(start, seen))
        self._add_deleted_worktrees(seen, {session.cwd or "" for session in starts})

    def add_copy(self, root: str) -> None:
        self._gone = sorted({*self._gone, root}, key=len, reverse=True)

    def relative(self, path: str | None) -> str | None:
        """From the top of the repository, or None outside it."""
        if not path or "\0" in path:
            return None
        roots = [root for root in self._gone if _is_within(path, root)]
        found = path[len(roots[0]) + 1 :] if roots else self._in_live_copy(path)
        return None if found is None or "/.git/" in f"/{found}/" else normalize("NFC", found)

    def holds(self, folder: str | None) -> bool:
        # Asked of a file in it, since the folder itself may be the top of a working copy.
        return self.relative(folder and f"{folder}/_") is not None

    def is_known(self, path: str) -> bool:
        """Whether the repository has or had this file."""
        return self._has(self.relative(path) or "")

    def _has(self, file: str) -> bool:
        return file in self._tracked or os.path.isfile(f"{self._project}/{file}")

    def _in_live_copy(self, path: str) -> str | None:
        if path == self._project:
            return ""
        folder, _, name = path.rpartition("/")
        above = self._live_root(folder)
        return None if above is None else above + name

    def _find_live_root(self, folder: str) -> str | None:
        """The folder from the top of its working copy, ending in a slash unless it is the top."""
        if not os.path.isabs(folder):
            return None
        if folder == self._project:
            return ""
        parent, _, name = folder.rpartition("/")
        is_plain = _is_within(parent, self._project) and not os.path.lexists(f"{folder}/.git")
        if is_plain or not os.path.isdir(folder):
            above = self._live_root(parent)
            return None if above is None else f"{above}{name}/"
        checkout = self._app.checkout(Path(folder))
        if checkout and str(checkout.project) in self._projects:
            root = str(checkout.root)
        elif checkout and _is_within(str(checkout.root), self._project):
            return None  # a submodule, or another repository inside this one
        else:
            root = self._project
        if not _is_within(folder, root):
            folder = os.path.realpath(folder)
        return f"{folder}/"[len(root) + 1 :] if root and _is_within(folder, root) else None

    def _top_of(self, start: str, seen: Collection[str]) -> str:
        """Of `start` and the folders above it, the one below which most is as in the repository."""
        name_of_project = os.path.basename(self._project)

        def fit(root: str) -> tuple[int, int, int]:
            below = start[len(root) + 1 :]
            files = [path[len(root) + 1 :] for path in seen if _is_within(path, root)]
            known = [file for file in files if self._has(file)]
            is_shown = not below or any(_is_within(file, below) for file in known)
            if not (is_shown or os.path.isdir(f"{self._project}/{below}")):
                return -1, 0, 0
            folders = (os.path.dirname(file) for file in files)
            housed = sum(os.path.isdir(f"{self._project}/{name}") for name in folders if name)
            # An index may have moved a teammate's paths here already, but not their `start`.
            is_subfolder = bool(below) and os.path.basename(start) != name_of_project
            return len(known), housed + (is_subfolder and not files), len(root)

        return max((start, *_above(start)), key=fit)

    def _add_deleted_worktrees(self, seen: Collection[str], starts: Collection[str]) -> None:
        """A missing folder was one if it is named so, or if its files are the repository's."""
        strange = sorted(path for path in seen if not self.is_known(path))
        for path in (*strange, *(f"{start}/_" for start in starts)):
            named = _WORKTREE.match(os.path.dirname(path)) if "worktree" in path else None
            if named and self.holds(named[1]) and self._may_be_worktree(named[0]):
                self.add_copy(named[0])
        files: dict[str, list[str]] = defaultdict(list)
        for path in strange:
            inside = self.relative(path)
            for root in _above(path):
                if os.path.isdir(root) or any(_is_within(other, root) for other in self._gone):
                    break
                # A package that was never committed has files of the same names as the top.
                if inside is None or inside.startswith(".") or root in starts:
                    files[root].append(path[len(root) + 1 :])
        for root in sorted(files, key=len):
            known = [file for file in files[root] if self._has(file)]
            is_like = len(known) * 2 >= len(files[root]) and any("/" in file for file in known)
            if is_like and not any(_is_within(root, other) for other in self._gone):
                self.add_copy(root)

    def _may_be_worktree(self, folder: str) -> bool:
        """Code about worktrees is in folders of that name too, such as `src/worktrees/`."""
        inside = self._in_live_copy(folder)
        is_code = inside and not re.match(r"\.|_?worktrees?/", inside)
        return not (is_code or os.path.lexists(f"{folder}/.git"))


def _is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(f"{folder}/")


def _above(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path
