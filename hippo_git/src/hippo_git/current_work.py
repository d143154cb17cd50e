"""What a working copy says about the task at hand."""

import os
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath

from dulwich.index import get_unstaged_changes
from dulwich.objects import Commit
from dulwich.repo import Repo

from hippo_git.clone import Clone, find_clone
from hippo_git.head import branch_at
from hippo_git.index import read_index
from hippo_git.unreadable import UNREADABLE

_MAX_FILES = 8


def describe_work(folder: Path) -> list[str]:
    """The branch and the changed files' names or, in a clean copy, the last commit's subject."""
    clone = find_clone(folder)
    if clone is None:
        return []
    branch = branch_at(folder)
    phrases = [PurePosixPath(branch.name).name] if branch and not branch.is_trunk else []
    # A repository without a commit has no head to look up.
    with suppress(KeyError, *UNREADABLE), Repo(str(clone.top)) as repo:
        commit = repo[repo.head()]
        if isinstance(commit, Commit):
            subject = commit.message.decode(errors="replace").partition("\n")[0]
            phrases += _changed_names(clone, repo, commit) or [subject]
    return phrases


def _changed_names(clone: Clone, repo: Repo, head: Commit) -> list[str]:
    index = read_index(clone, repo.object_store)
    staged = (
        new or old for (old, new), _, _ in index.changes_from_tree(repo.object_store, head.tree)
    )
    changed = [*islice(get_unstaged_changes(index, repo.path), 100), *islice(staged, 100)]
    paths = (PurePosixPath(os.fsdecode(path)) for path in changed if path)
    names = (path.stem for path in paths if not any(part.startswith(".") for part in path.parts))
    return list(dict.fromkeys(names))[:_MAX_FILES]
