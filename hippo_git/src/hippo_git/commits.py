"""A working copy's recent commits."""

from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from dulwich.diff_tree import tree_changes
from dulwich.errors import MissingCommitError
from dulwich.objects import Commit as StoredCommit
from dulwich.refs import HEADREF
from dulwich.repo import Repo, UnsupportedExtension

from hippo_core.errors import HippoError
from hippo_git.checkout import find_checkout
from hippo_git.unreadable import UNREADABLE

_LATEST = 2**33  # git stores any number as a date.


class Commit(NamedTuple):
    id: str
    message: str
    written: datetime
    """The author's date, which a rebase keeps."""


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
            return [_described(entry.commit) for entry in walk if len(entry.commit.parents) < 2]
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


def files_changed(folder: Path, ids: Collection[str]) -> dict[str, list[str]]:
    """What each commit added or changed. Nothing where the clone lacks a parent to compare with."""
    files: dict[str, list[str]] = {id: [] for id in ids}
    if ids and (checkout := find_checkout(folder)):
        with Repo(str(checkout.root)) as repo:
            for id in ids:
                with suppress(KeyError, *UNREADABLE):
                    files[id] = _changed(repo, id.encode())
    return files


def _changed(repo: Repo, id: bytes) -> list[str]:
    commit = repo[id]
    assert isinstance(commit, StoredCommit)
    before = repo[commit.parents[0]] if commit.parents else None
    tree = before.tree if isinstance(before, StoredCommit) else None
    changes = tree_changes(repo.object_store, tree, commit.tree)
    return [change.new.path.decode(errors="replace") for change in changes if change.new]


def _described(commit: StoredCommit) -> Commit:
    written = datetime.fromtimestamp(min(max(0, commit.author_time), _LATEST), UTC)
    return Commit(commit.id.decode(), _decoded(commit.message, commit.encoding), written)


def _decoded(message: bytes, encoding: bytes | None) -> str:
    try:
        return message.decode((encoding or b"utf-8").decode(), "replace")
    except (LookupError, UnicodeError):
        return message.decode(errors="replace")
