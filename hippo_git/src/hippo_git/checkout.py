"""Finds the repository of a folder. Agents' hooks wait for this, so it does without dulwich."""

import os
from pathlib import Path

from hippo_core.providers import Checkout


def find_checkout(path: Path) -> Checkout | None:
    """The nearest working copy at or above `path`, which need not exist any more."""
    try:
        start = Path(os.path.realpath(path))
    except (OSError, ValueError):  # a transcript can name what no file system would accept
        return None
    for folder in (start, *start.parents):
        if git_folder := _git_folder(folder):
            return Checkout(folder, _project(folder, git_folder), _last_merge(git_folder))
    return None


def git_folders(root: Path) -> tuple[Path, Path] | None:
    """A working copy's own git folder, and the one that it shares with the other worktrees."""
    own = _git_folder(root)
    return (own, _follow(own / "commondir") or own) if own else None


def _git_folder(folder: Path) -> Path | None:
    entry = folder / ".git"
    if os.path.isfile(entry / "HEAD"):
        return entry
    return _follow(entry, "gitdir: ")


def _last_merge(git_folder: Path) -> int:
    """Git writes this file before every merge, rebase and reset."""
    try:
        return os.stat(git_folder / "ORIG_HEAD").st_mtime_ns
    except OSError:
        return 0


def _project(root: Path, git_folder: Path) -> Path:
    common = _follow(git_folder / "commondir")
    if common is None and git_folder.parent.name == "worktrees" and not os.path.isdir(git_folder):
        common = git_folder.parent.parent  # a worktree that git has pruned
    if common is None:
        return root
    if common.name == ".git" or _follow(common.parent / ".git", "gitdir: ") == common:
        return common.parent
    # A submodule's configuration names its main working copy. A bare repository has none, and
    # stands for the project itself.
    for line in read_pointer(common / "config").splitlines():
        key, _, value = line.partition("=")
        if key.strip() == "worktree":
            return Path(os.path.realpath(common / value.strip().strip('"')))
    return common


def _follow(file: Path, prefix: str = "") -> Path | None:
    """The folder that one of git's one-line pointer files names."""
    line = read_pointer(file).rstrip("\r\n")
    if not line.startswith(prefix) or line == prefix or "\0" in line:
        return None
    return Path(os.path.realpath(file.parent / line.removeprefix(prefix)))


def read_pointer(file: Path) -> str:
    try:
        return os.fsdecode(file.read_bytes()) if file.is_file() else ""
    except OSError:
        return ""
