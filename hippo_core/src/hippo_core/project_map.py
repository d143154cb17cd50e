"""Which project each folder belongs to, as far as the folder itself cannot tell."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import define, field
from attrs.validators import instance_of

from hippo_core.keeping.inodes import inode_of
from hippo_core.records import RecordFile

if TYPE_CHECKING:
    from hippo_core.stored_data import Moves

__all__ = ["relocate_projects"]

_FILE, _VERSION = "projects.json", 1
_IS_TABLE = instance_of(dict)


@define
class Seen:
    """A repository as hippo last saw it. The first fields are what `Repository` answered."""

    stamp: str = ""
    mark: str | None = None
    remotes: list[str] = field(factory=list, validator=instance_of(list))
    tips: list[str] = field(factory=list, validator=instance_of(list))
    inode: str | None = None
    """Of its folder, if that is one of several clones."""
    other_remotes: list[int] = field(factory=list, validator=instance_of(list))
    """Checksums of the names under which its sessions reached it, as before a rename."""
    came: int = 0
    went: int | None = None
    """The values of `ProjectMap.changes` when it was first seen, and first missed."""

    @property
    def origin(self) -> str | None:
        return next(iter(self.remotes), None)


@define
class ProjectMap:
    """Ingest keeps it up to date. Agents' hooks read it, so it does without cattrs."""

    repositories: dict[str, Seen] = field(factory=dict, validator=_IS_TABLE)
    clones: dict[str, str] = field(factory=dict, validator=_IS_TABLE)
    """The project of each repository that is not its project's first."""
    former: dict[str, str] = field(factory=dict, validator=_IS_TABLE)
    """The repository of each worktree that was seen, and of each folder that one has left."""
    inferred: dict[str, str] = field(factory=dict, validator=_IS_TABLE)
    """The project of each working copy that was gone before hippo could see it."""
    changes: int = 0
    """How often the repositories have changed."""
    basis: int = 0
    """A checksum of the settings that the grouping rests on."""
    revision: int = 0
    """How far the index's sessions have been placed."""
    owed_projects: dict[str, str] = field(factory=dict, validator=_IS_TABLE)
    """By session, what the index has yet to be told."""
    owed_names: dict[str, str | None] = field(factory=dict, validator=_IS_TABLE)
    """By folder, the changes to the projects that are shared with a team."""

    @classmethod
    def load(cls, home: Path) -> ProjectMap:
        def build(repositories: dict[str, Any], **rest: Any) -> ProjectMap:
            return cls({folder: Seen(**values) for folder, values in repositories.items()}, **rest)

        return _file(home).load(build) or cls()

    def save(self, home: Path) -> None:
        _file(home).save(self)

    def project_of(self, folder: str) -> str:
        """`folder` is a repository's main one, or in none."""
        if folder in self.former and not os.path.exists(folder):
            folder = self.former[folder]
        project = self.clones.get(folder)
        # Since the last ingest, another repository may have taken the place of either.
        return project if project and all(map(self._is_as_seen, (folder, project))) else folder

    def vanished_around(self, path: Path) -> tuple[Path, Path] | None:
        """The working copy that held `path` and is gone, and its repository's folder."""
        for folder in (path, *path.parents):
            if os.path.exists(folder):
                break
            if repository := self.inferred.get(str(folder)) or self.former.get(str(folder)):
                return folder, Path(repository)
        return None

    def _is_as_seen(self, folder: str) -> bool:
        seen = self.repositories.get(folder)
        return bool(seen and inode_of(folder) in (seen.inode, None))


def relocate_projects(home: Path, moves: Moves) -> None:
    """Point the record in `home`, an unpacked backup, at the moved folders."""
    ProjectMap.load(home)  # Refuses a newer one.
    moves.in_json_file(home / _FILE)


def _file(home: Path) -> RecordFile[ProjectMap]:
    return RecordFile(ProjectMap, home / _FILE, _VERSION, "delete it and run `hippo ingest`")
