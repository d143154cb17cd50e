"""Small facts about the clone at hand."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from hippo_core.errors import HippoError
from hippo_git.landing.branches import Branches
from hippo_git.landing.program import Git, GitError


class Clone:
    def __init__(self, git: Git, root: Path, shared_folder: Path) -> None:
        self._git, self.root, self._shared = git, root, shared_folder
        self.boundary = self._read("shallow")
        """The commits at which a shallow clone ends."""
        self.settings = self._read("config").decode(errors="replace")

    @cached_property
    def head(self) -> str | None:
        """None before the first commit."""
        return self._commit("HEAD")

    @property
    def algorithm(self) -> str:
        return "sha256" if len(self.head or "") == 64 else "sha1"

    @cached_property
    def packs(self) -> list[str]:
        with suppress(OSError):
            return sorted(os.listdir(self._shared / "objects" / "pack"))
        return []

    def default_tip(self) -> str | None:
        return Branches(self._git).default_tip()

    def parting_from(self, ref: str) -> str:
        """The last commit that the working copy shares with it."""
        advice = "; this clone is shallow, so run `git fetch --unshallow`" if self.boundary else ""
        if not (commit := self._commit(ref)):
            raise HippoError(f"git knows no commit {ref!r}{advice}")
        # While a merge is being made, the working copy also holds what that brings.
        ours = filter(None, (self.head, self._commit("MERGE_HEAD")))
        with suppress(GitError):
            return "".join(self._git.lines("merge-base", commit, *ours))
        raise HippoError(f"this branch shares no commit with {ref!r}{advice}")

    def _commit(self, ref: str) -> str | None:
        with suppress(GitError, ValueError):
            asking = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
            commit = "".join(self._git.lines(*asking))
            return commit if commit.isalnum() else None
        return None

    def _read(self, name: str) -> bytes:
        with suppress(OSError):
            return (self._shared / name).read_bytes()
        return b""
