"""What a version control plugin tells core about a repository, and how remotes are compared."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from hippo_core.lazy import regex

_URL = regex(r"[a-z+]+://(?:.*@)?([^/:]+)(?::\d*)?/+([^?#]+).*", re.IGNORECASE)
_SCP = regex(r"(?:.*@)?([^/:]{2,}):(?!//)/?(.+)")


class Commit(NamedTuple):
    subject: str
    is_first: bool
    """It has no parent, so every project made from the same template may have it."""


class Branch(NamedTuple):
    name: str
    """Empty if the working copy is on none."""
    trunks: Collection[str] = ()
    """The branches that everyone's work passes through. Being on one says nothing of the task."""
    stamp: str = ""
    """Changes whenever the repository's default branch may have moved."""

    @property
    def is_trunk(self) -> bool:
        return not self.name or self.name in self.trunks


class Repository(Protocol):
    """A main working copy or a bare repository. What cannot be read is left out of an answer."""

    @property
    def stamp(self) -> str:
        """Changes whenever `mark`, `remotes` or `tips` may have. Every ingest waits for this."""

    def mark(self) -> str | None:
        """What it keeps when its folder is renamed, and no copy or successor has."""

    def remotes(self) -> Sequence[str]:
        """Their URLs or absolute paths, starting with the one that it was cloned from."""

    def tips(self) -> Sequence[str]:
        """The current commit's id, and a few that other clones may have. Empty if shallow."""

    def commits(self, ids: Collection[str]) -> Mapping[str, Commit]:
        """Those that it holds of these ids, which may be shortened."""

    def branches(self) -> Collection[str]:
        """The names of its own and its remotes' branches, and of deleted ones that it recalls."""

    def worktrees(self) -> Collection[str]:
        """The folders of its linked working copies, even of ones that are gone."""


def remote_name(url: str) -> str | None:
    """The host and path, which are the same over SSH and HTTPS. None unless it is on a server."""
    parts = _URL.fullmatch(url) or _SCP.fullmatch(url)
    return parts and f"{parts[1]}/{parts[2].strip('/').removesuffix('.git')}".casefold()
