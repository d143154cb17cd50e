"""What stays on this machine: its id, the projects opted in, and bookmarks of all the others."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from hippo_core.files import locked
from hippo_core.storage import Bookmark
from hippo_core.versioned import VersionedFile

_VERSION = 1


class Machine:
    def __init__(self, home: Path) -> None:
        self._folder = home / "postgres"

    @property
    def id(self) -> str | None:
        """None until something is written."""
        return self._load("machine.json").get("id")

    @property
    def projects(self) -> dict[str, str]:
        """Read each time, so that an ingest or a server sees at once what was opted out."""
        return dict(self._load("machine.json").get("projects", {}))

    @contextmanager
    def changing_projects(self) -> Iterator[dict[str, str]]:
        with self.lock("machine", 30, "the shared projects are being changed; try again"):
            projects = self.projects
            yield projects
            self._file("machine.json").save(id=self.id or os.urandom(16).hex(), projects=projects)

    def require_id(self) -> str:
        if self.id is None:
            with self.changing_projects():
                pass
        return str(self.id)

    def lock(self, name: str, wait: float, busy: str) -> AbstractContextManager[None]:
        for folder in (self._folder.parent, self._folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return locked(self._folder / f"{name}.lock", wait=wait, busy=busy)

    def bookmarks(self) -> dict[str, Bookmark]:
        kept = self._load("bookmarks.json").get("bookmarks", {})
        return {key: Bookmark(key, *rest) for key, rest in kept.items()}

    def keep(self, bookmarks: dict[str, Bookmark]) -> None:
        rows = {key: [b.stamp, b.state] for key, b in (self.bookmarks() | bookmarks).items()}
        self._file("bookmarks.json").save(bookmarks=rows)

    def _load(self, name: str) -> dict[str, Any]:
        return self._file(name).load(dict) or {}

    def _file(self, name: str) -> VersionedFile:
        remedy = "delete it and check `hippo postgres projects`"
        return VersionedFile(self._folder / name, _VERSION, remedy)
