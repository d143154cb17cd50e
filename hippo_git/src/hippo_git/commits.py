"""A working copy's recent commits."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from dulwich.errors import MissingCommitError
from dulwich.refs import HEADREF
from dulwich.repo import Repo, UnsupportedExtension

from hippo_core.errors import HippoError
from hippo_git.checkout import find_checkout
from hippo_git.unreadable import UNREADABLE


class Commit(NamedTuple):
    id: str
    message: str


def commits_since(folder: Path, since: datetime) -> list[Commit] | None:
    """Those that lead to HEAD, oldest first and without merges. None outside a repository."""
    checkout = find_checkout(folder)
    if checkout is None:
        return None
    try:
        with Repo(str(checkout.root)) as repo:
            if repo.refs.follow(HEADREF)[1] is None:
                return []
            walk = repo.get_walker(since=int(since.timestamp()), reverse=True)
            return [
                Commit(commit.id.decode(), _decoded(commit.message, commit.encoding))
                for entry in walk
                if len((commit := entry.commit).parents) < 2
            ]
    except UnsupportedExtension as error:
        raise HippoError(
            f"hippo cannot read the history of {checkout.root}, which uses git's extension "
            f"{error.extension}; use a fresh clone"
        ) from None
    except (KeyError, MissingCommitError, *UNREADABLE) as error:
        raise HippoError(
            f"the history of {checkout.root} cannot be read ({type(error).__name__}); "
            "check it with `git fsck`"
        ) from None


def _decoded(message: bytes, encoding: bytes | None) -> str:
    try:
        return message.decode((encoding or b"utf-8").decode(), "replace")
    except (LookupError, UnicodeError):
        return message.decode(errors="replace")
