"""Answers `hippo_on_default_branch`."""

from collections.abc import Collection
from pathlib import Path

from hippo_core.app import Hippo
from hippo_git.landing.answering import git_of
from hippo_git.landing.branches import Branches
from hippo_git.landing.program import GitError

_NO_MATCH = 1


def on_default_branch(app: Hippo, project: Path, texts: Collection[str]) -> frozenset[str] | None:
    git = git_of(app, project)
    tips = Branches(git).default_tips() if git else []
    if not (git and tips):
        return None
    found: set[str] = set()
    search = ("grep", "--no-color", "--no-line-number", "--no-column", "-hIF", "-f", "-")
    try:
        for line in git.lines(*search, *tips, "--", given=texts):
            found.update(text for text in texts if text in line)
    except GitError as error:
        if error.status != _NO_MATCH:
            return None
    return frozenset(found)
