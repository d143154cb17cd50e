"""Which of a workspace's files a commit would share."""

import codecs
import io
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from dulwich.ignore import IgnoreFilter, default_user_ignore_filter_path, read_ignore_patterns
from dulwich.repo import Repo

from hippo_core.errors import HippoError
from hippo_git.checkout import find_checkout
from hippo_git.unreadable import UNREADABLE


class Exposure(NamedTuple):
    ignored: list[str]
    tracked: list[str]


def exposure(root: Path, paths: Sequence[str]) -> Exposure | None:
    """Sort paths below `root`, of which folders end in a slash. None outside a repository."""
    checkout = find_checkout(root)
    if checkout is None:
        return None
    with _opened(checkout.root, root) as (repo, prefix):
        index = [os.fsdecode(path) for path in repo.open_index()]
        ignored = [path for path in paths if _is_ignored(repo, prefix + path)]
    return Exposure(ignored, [path for path in paths if _is_tracked(index, prefix + path)])


def tracked_files(root: Path) -> list[str] | None:
    """The files below `root` that git tracks. None outside a repository."""
    checkout = find_checkout(root)
    if checkout is None:
        return None
    with _opened(checkout.root, root) as (repo, prefix):
        index = map(os.fsdecode, repo.open_index())
        return [path.removeprefix(prefix) for path in index if path.startswith(prefix)]


@contextmanager
def _opened(top: Path, root: Path) -> Iterator[tuple[Repo, str]]:
    """The repository, and what the paths below `root` start with in it."""
    try:
        with Repo(str(top)) as repo:
            yield repo, "".join(f"{part}/" for part in root.resolve().relative_to(top).parts)
    except UNREADABLE as error:
        cause = " ".join(str(error).split()) or type(error).__name__
        raise HippoError(f"hippo cannot read the repository ({cause})") from error


def _is_tracked(index: list[str], path: str) -> bool:
    return any(entry.startswith(path) for entry in index) if path.endswith("/") else path in index


def _is_ignored(repo: Repo, path: str) -> bool:
    """Whether git ignores this file or, if the path ends in a slash, a new file in this folder.

    dulwich's own manager misreads a first line after a BOM, and a worktree's `info/exclude`.
    """
    config = repo.get_config_stack()
    fold_case = config.get_boolean((b"core",), b"ignorecase", False)
    user_rules = Path(default_user_ignore_filter_path(config)).expanduser()
    filters = [  # the strongest first, each with the folder that its patterns start from
        ("", _rules(Path(repo.commondir(), "info/exclude"), fold_case)),
        ("", _rules(user_rules, fold_case)),
    ]
    folder = ""
    parts = PurePosixPath(f"{path}new.json" if path.endswith("/") else path).parts
    for depth, part in enumerate(parts, start=1):
        filters.insert(0, (folder, _rules(Path(repo.path, folder, ".gitignore"), fold_case)))
        entry = folder = folder + part + ("/" if depth < len(parts) else "")
        matches = (list(rules.find_matching(entry.removeprefix(base))) for base, rules in filters)
        deciding = next(filter(None, matches), None)
        if deciding and deciding[-1].is_exclude:
            return True
    return False


def _rules(file: Path, fold_case: bool) -> IgnoreFilter:
    data = file.read_bytes().removeprefix(codecs.BOM_UTF8) if file.is_file() else b""
    return IgnoreFilter(read_ignore_patterns(io.BytesIO(data)), fold_case)
