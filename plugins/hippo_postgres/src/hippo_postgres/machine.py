"""What stays on this machine: its id, the projects opted in, and bookmarks of all the others."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from attrs import AttrsInstance, field, fields_dict, frozen
from attrs.validators import instance_of

from hippo_core.files import locked
from hippo_core.records import RecordFile
from hippo_core.storage import Bookmark

_VERSION = 1
_REMEDY = "delete it and check `hippo postgres projects`"
_Record = TypeVar("_Record", bound=AttrsInstance)


@frozen
class _Sharing:
    id: str | None = None
    projects: dict[str, str] = field(factory=dict, validator=instance_of(dict))


@frozen
class _Bookmarks:
    bookmarks: dict[str, tuple[str, Any]] = field(factory=dict, validator=instance_of(dict))
    """Each one's stamp and state."""


class Machine:
    def __init__(self, home: Path) -> None:
        self._folder = home / "postgres"

    @property
    def id(self) -> str | None:
        """None until something is written."""
        return self._load(_Sharing, "machine.json").id

    @property
    def projects(self) -> dict[str, str]:
        """Read each time, so that an ingest or a server sees at once what was opted out."""
        return self._load(_Sharing, "machine.json").projects

    @contextmanager
    def changing_projects(self) -> Iterator[dict[str, str]]:
        with self.lock("machine", 30, "the shared projects are being changed; try again"):
            projects = self.projects
            yield projects
            self._save(_Sharing(self.id or os.urandom(16).hex(), projects), "machine.json")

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
        kept = self._load(_Bookmarks, "bookmarks.json").bookmarks
        return {key: Bookmark(key, *rest) for key, rest in kept.items()}

    def keep(self, bookmarks: dict[str, Bookmark]) -> None:
        rows = {key: (b.stamp, b.state) for key, b in (self.bookmarks() | bookmarks).items()}
        self._save(_Bookmarks(rows), "bookmarks.json")

    def _load(self, kind: type[_Record], name: str) -> _Record:
        """Without cattrs, since agents' hooks and `recall` wait for this."""

        def build(**values: Any) -> _Record:
            return kind(**{key: values[key] for key in fields_dict(kind) if key in values})

        return RecordFile(kind, self._folder / name, _VERSION, _REMEDY).load(build) or kind()

    def _save(self, record: object, name: str) -> None:
        RecordFile(type(record), self._folder / name, _VERSION, _REMEDY).save(record)
