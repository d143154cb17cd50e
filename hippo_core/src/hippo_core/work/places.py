"""Finds a path's place in a repository, also where its working copy is gone or was elsewhere."""

import os
import re
from collections import Counter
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
        root = next((root for root in self._gone if _is_within(path, root)), None)
        found = self._in_live_copy(path) if root is None else path[len(root) + 1 :]
        return None if found is None or ".git" in found.split("/") else normalize("NFC", found)

    def holds(self, folder: str | None) -> bool:
        # Asked of a file in it, since the folder itself may be the top of a working copy.
        return self.relative(folder and f"{folder}/_") is not None

    def is_known(self, path: str) -> bool:
        """Whether the repository has or had this file."""
        return self._has(self.relative(path) or "")

    def _has(self, file: str) -> bool:
        return file in self._tracked or os.path.isfile(f"{self._project}/{file}")

    def _in_live_copy(self, path: str) -> str | None:
        folder, _, name = path.rpartition("/")
        above = self._live_root(folder) if path != self._project else None
        return "" if path == self._project else above if above is None else above + name

    def _find_live_root(self, folder: str) -> str | None:
        """The folder from the top of its working copy, ending in a slash unless it is the top."""
        if "\0" in folder or not os.path.isabs(folder):
            return None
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

        def fit(root: str) -> tuple[int, int, int]:
            below = start[len(root) + 1 :]
            files = [path[len(root) + 1 :] for path in seen if _is_within(path, root)]
            known = [file for file in files if self._has(file)]
            if below and not any(_is_within(file, below) for file in known):
                if not os.path.isdir(f"{self._project}/{below}"):
                    return -1, 0, 0
            folders = (os.path.dirname(file) for file in files)
            housed = sum(os.path.isdir(f"{self._project}/{name}") for name in folders if name)
            return len(known), housed, len(root)

        return max((start, *_above(start)), key=fit)

    def _add_deleted_worktrees(self, seen: Collection[str], starts: Collection[str]) -> None:
        """A missing folder was one if it is named so, or if its files are the repository's."""
        used, known, nested = Counter[str](), Counter[str](), set[str]()
        for path in (*seen, *(f"{start}/_" for start in starts)):
            inside = self.relative(path)
            if inside is not None and self._has(inside):
                continue
            named = _WORKTREE.match(os.path.dirname(path))
            if named and self.holds(named[1]) and not os.path.lexists(f"{named[0]}/.git"):
                if not self._is_own_folder(named[0]):
                    self.add_copy(named[0])
                    inside = None
            for root in _above(path):
                if os.path.isdir(root) or any(_is_within(other, root) for other in self._gone):
                    break
                # A package that was never committed has files of the same names as the top.
                if inside is None or inside.startswith(".") or root in starts:
                    file = path[len(root) + 1 :]
                    used[root] += 1
                    if self._has(file):
                        known[root] += 1
                        nested.update([root] if "/" in file else [])
        for root in sorted(nested, key=len):
            is_new = not any(_is_within(root, other) for other in nested - {root})
            if is_new and known[root] * 2 >= used[root]:
                self.add_copy(root)

    def _is_own_folder(self, folder: str) -> bool:
        """Code about worktrees is in folders of that name too, such as `src/worktrees/`."""
        inside = self.relative(folder)
        return bool(inside and not re.match(r"\.|_?worktrees?/", inside))


def _is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(f"{folder}/")


def _above(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path
