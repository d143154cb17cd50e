"""Tells one repository from another. Only what `stamp` cannot answer loads dulwich."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hippo_core.repositories import Commit, remote_name
from hippo_git.checkout import find_checkout, git_folders

if TYPE_CHECKING:
    from dulwich.repo import Repo

_TIPS = ("HEAD", *(f"refs/remotes/origin/{name}" for name in ("HEAD", "main", "master")))
_COMMITS_BACK = 50
_SWITCH = re.compile(r"\tcheckout: moving from \S+ to (\S+)")


def repository_at(folder: Path) -> GitRepository | None:
    if folders := git_folders(folder):
        checkout = find_checkout(folder)
        is_main = checkout and checkout.project == folder
        return GitRepository(folder, folders[1]) if is_main else None
    is_bare = os.path.isfile(folder / "HEAD") and os.path.isdir(folder / "objects")
    return GitRepository(folder, folder) if is_bare else None


class GitRepository:
    def __init__(self, folder: Path, common: Path) -> None:
        self._folder, self._common = folder, common

    @property
    def stamp(self) -> str:
        parts = []
        for name in ("config", "logs/HEAD"):
            with suppress(OSError):
                status = os.stat(self._common / name)
                parts.append(f"{status.st_ino} {status.st_ctime_ns} {status.st_size}")
        return " ".join(parts)

    def mark(self) -> str | None:
        from hippo_core.keeping import inode_of

        return inode_of(str(self._common), surely=True)

    def remotes(self) -> list[str]:
        from dulwich.config import ConfigFile, apply_instead_of

        from hippo_git.settings import git_settings

        urls = []
        with suppress(OSError, ValueError):
            own, personal = ConfigFile.from_path(self._common / "config"), git_settings(None)
            remotes = (section for section in own.sections() if section[0] == b"remote")
            for section in sorted(remotes, key=lambda section: section[1:] != (b"origin",)):
                # Of several, git fetches from the first.
                for key, value in own.items(section):
                    if key.lower() == b"url":
                        url = apply_instead_of(personal, apply_instead_of(own, os.fsdecode(value)))
                        is_path = not (remote_name(url) or "://" in url)
                        urls.append(str(self._folder / url) if is_path else url)
        return urls

    def tips(self) -> list[str]:
        found: list[bytes] = []
        if os.path.exists(self._common / "shallow"):
            return []
        with self._unless_unreadable(), self._opened() as repo:
            found += filter(None, (repo.refs.follow(_bytes(name))[1] for name in _TIPS))
            for id in found[:1]:
                # Two copies that have both gone on since share neither's tip.
                for _ in range(_COMMITS_BACK):
                    id = next(iter(repo.get_parents(_bytes(id.decode()))), id)
                found.append(id)
        return [id.decode() for id in dict.fromkeys(found)]

    def commits(self, ids: Collection[str]) -> dict[str, Commit]:
        found: dict[str, Commit] = {}
        unless_unreadable = self._unless_unreadable()
        with unless_unreadable, self._opened() as repo:
            for id in ids:
                with unless_unreadable:
                    found |= dict(_commits_at(repo, id))
        return found

    def branches(self) -> set[str]:
        names: set[str] = set()
        with self._unless_unreadable(), self._opened() as repo:
            for ref in map(os.fsdecode, repo.refs.allkeys()):
                names.update(re.findall(r"^refs/(?:heads|remotes/[^/]+)/(.+)", ref))
            names.update(_SWITCH.findall(os.fsdecode((self._common / "logs/HEAD").read_bytes())))
        return names

    def worktrees(self) -> list[str]:
        folders = []
        for file in self._common.glob("worktrees/*/gitdir"):
            with suppress(OSError, ValueError):
                link = file.parent / os.fsdecode(file.read_bytes()).rstrip("\r\n")
                folders.append(os.path.realpath(link.parent))
        return folders

    def _opened(self) -> Repo:
        from dulwich.repo import Repo

        return Repo(str(self._folder))

    def _unless_unreadable(self) -> suppress:
        import zlib

        from dulwich.errors import FileFormatException
        from dulwich.refs import SymrefLoop

        from hippo_git.unreadable import UNREADABLE

        return suppress(KeyError, FileFormatException, SymrefLoop, zlib.error, *UNREADABLE)


def _bytes(name: str) -> Any:
    """dulwich has a type of its own for each use of bytes."""
    return name.encode()


def _commits_at(repo: Repo, prefix: str) -> Iterator[tuple[str, Commit]]:
    from dulwich import objects

    for id in repo.object_store.iter_prefix(prefix.encode()):
        if isinstance(commit := repo.object_store[id], objects.Commit):
            subject = commit.message.decode(errors="replace").strip().partition("\n")[0]
            yield prefix, Commit(subject, not commit.parents)
