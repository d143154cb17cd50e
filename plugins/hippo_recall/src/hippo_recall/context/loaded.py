"""What an agent loads by itself, and so is never handed again."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from hippo_core.errors import HippoError
from hippo_core.notes import with_imports
from hippo_core.real_paths import real_path
from hippo_core.sources import Loads
from hippo_core.text import squash
from hippo_core.workspace import Workspace

_SURE_COPY = 80


class Loaded:
    """The agent's instruction files on the way to its folder or to the file that is asked about."""

    def __init__(self, workspace: Workspace, cwd: Path, loads: Loads) -> None:
        self._workspace, self._loads = workspace, loads
        is_inside = cwd.is_relative_to(workspace.root)
        self._here = PurePosixPath(cwd.relative_to(workspace.root) if is_inside else ".")
        self._in_folder = cache(self._find)

    def __contains__(self, path: object) -> bool:
        folders = PurePosixPath(str(path)).parents
        return path in self._at_start or any(path in self._in_folder(f) for f in folders)

    def says(self, passage: str) -> bool:
        """Teams often keep a copy of the same instructions for each agent."""
        words = squash(passage)
        return len(words) >= _SURE_COPY and words in self._text

    @cached_property
    def _at_start(self) -> set[str]:
        return set().union(*map(self._in_folder, (self._here, *self._here.parents)))

    @cached_property
    def _text(self) -> str:
        texts = []
        for path in self._at_start:
            with suppress(HippoError):
                texts.append((self._workspace.store.read(path) or b"").decode(errors="replace"))
        return squash("".join(texts))

    def _find(self, folder: PurePosixPath) -> set[str]:
        root, names = self._workspace.root, self._loads.names
        if not any(os.path.isfile(f"{root}/{folder}/{name}") for name in names):
            names += self._loads.otherwise
        places = (f"{folder}/{name}" for name in names)
        return with_imports(root, (path for place in places for path in self._files(place)))

    def _files(self, place: str) -> Iterator[str]:
        root = self._workspace.root
        if not (real := real_path(root, place)):
            return
        if os.path.isfile(f"{root}/{real}"):
            yield real
        elif os.path.isdir(f"{root}/{real}"):
            links = (file.relative_to(root).as_posix() for file in (root / real).rglob("*"))
            yield from filter(None, (real_path(root, link) for link in links))
