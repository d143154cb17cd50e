"""A workspace's place in its clone. Agents' hooks wait for this, so it does without dulwich."""

from pathlib import Path
from typing import NamedTuple

from hippo_git.checkout import find_checkout, git_folders

ATTRIBUTES = ".gitattributes"


class Clone(NamedTuple):
    top: Path
    prefix: str
    """Leads from `top` to the folder that was asked about: empty, or ending in a slash."""
    own: Path
    """Git's folder for this working copy, which has its index and its head."""
    common: Path
    """Git's folder for what all worktrees share."""


def find_clone(folder: Path) -> Clone | None:
    checkout = find_checkout(folder)
    folders = git_folders(checkout.root) if checkout else None
    if checkout is None or folders is None:
        return None
    prefix = "".join(f"{part}/" for part in folder.resolve().relative_to(checkout.root).parts)
    return Clone(checkout.root, prefix, *folders)
