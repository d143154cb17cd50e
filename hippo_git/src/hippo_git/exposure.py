"""Which of a workspace's files a commit would share."""

import codecs
import io
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from dulwich.config import StackedConfig
from dulwich.ignore import IgnoreFilter, default_user_ignore_filter_path, read_ignore_patterns
from dulwich.index import IndexEntry

from hippo_core.errors import HippoError
from hippo_git import rule_files
from hippo_git.clone import Clone, find_clone
from hippo_git.index import open_objects, read_index
from hippo_git.settings import git_settings
from hippo_git.unreadable import UNREADABLE


class Exposure(NamedTuple):
    ignored: list[str]
    tracked: list[str]


def exposure(root: Path, paths: Sequence[str], without: Sequence[str] = ()) -> Exposure | None:
    """Sort paths below `root`, of which folders end in a slash. None outside a repository.

    The lines `without` do not count where they stand in the clone's own `info/exclude`.
    """
    clone, tracked = find_clone(root), tracked_files(root)
    if clone is None or tracked is None:
        return None
    with _reading():
        config = git_settings(clone)
        ignored = [p for p in paths if _is_ignored(clone, config, clone.prefix + p, without)]
    return Exposure(ignored, [path for path in paths if _is_tracked(tracked, path)])


def tracked_files(root: Path) -> list[str] | None:
    """The files below `root` that git tracks. None outside a repository."""
    clone = find_clone(root)
    if clone is None:
        return None
    with _reading(), open_objects(clone) as objects:
        paths = sorted(map(os.fsdecode, read_index(clone, objects)))
    return [path.removeprefix(clone.prefix) for path in paths if path.startswith(clone.prefix)]


def not_checked_out(root: Path) -> Iterator[tuple[str, bytes]]:
    """The tracked files below `root` that a sparse checkout leaves out, if the clone has them."""
    clone = find_clone(root)
    if clone is None:
        return
    with _reading(), open_objects(clone) as objects:
        for name, entry in read_index(clone, objects).items():
            path = os.fsdecode(name)
            if not (isinstance(entry, IndexEntry) and entry.skip_worktree):
                continue
            if path.startswith(clone.prefix) and entry.sha in objects:
                yield path.removeprefix(clone.prefix), objects[entry.sha].as_raw_string()


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (KeyError, *UNREADABLE) as error:
        cause = " ".join(str(error).split()) or type(error).__name__
        raise HippoError(f"hippo cannot read the repository ({cause})") from error


def _is_tracked(index: list[str], path: str) -> bool:
    return any(entry.startswith(path) for entry in index) if path.endswith("/") else path in index


def _is_ignored(clone: Clone, config: StackedConfig, path: str, without: Sequence[str]) -> bool:
    """Whether git ignores this file or, if the path ends in a slash, a new file in this folder.

    dulwich's own manager misreads a first line after a BOM, and a worktree's `info/exclude`.
    """
    fold_case = config.get_boolean((b"core",), b"ignorecase", False)
    user_rules = Path(default_user_ignore_filter_path(config)).expanduser()
    filters = [  # the strongest first, each with the folder that its patterns start from
        ("", _rules(clone.common / "info/exclude", fold_case, without)),
        ("", _rules(user_rules, fold_case)),
    ]
    folder = ""
    parts = PurePosixPath(f"{path}new.json" if path.endswith("/") else path).parts
    for depth, part in enumerate(parts, start=1):
        filters.insert(0, (folder, _rules(Path(clone.top, folder, ".gitignore"), fold_case)))
        entry = folder = folder + part + ("/" if depth < len(parts) else "")
        matches = (list(rules.find_matching(entry.removeprefix(base))) for base, rules in filters)
        deciding = next(filter(None, matches), None)
        if deciding and deciding[-1].is_exclude:
            return True
    return False


def _rules(file: Path, fold_case: bool, without: Sequence[str] = ()) -> IgnoreFilter:
    data = file.read_bytes().removeprefix(codecs.BOM_UTF8) if file.is_file() else b""
    return IgnoreFilter(
        read_ignore_patterns(io.BytesIO(rule_files.without(data, without))), fold_case
    )
