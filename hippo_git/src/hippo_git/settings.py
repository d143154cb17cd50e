"""Git's settings as they hold in a clone."""

import os
from fnmatch import fnmatchcase
from pathlib import Path

from dulwich.config import ConditionMatcher, ConfigFile, StackedConfig

from hippo_git.clone import Clone


def git_settings(clone: Clone | None) -> StackedConfig:
    """dulwich by itself follows no `includeIf` in a person's own settings."""
    files = StackedConfig.default_backends()
    if clone is None or not (clone.common / "config").is_file():
        return StackedConfig(files)
    paths = [clone.own / "config.worktree", clone.common / "config"]
    paths += (Path(file.path) for file in files if file.path)
    return StackedConfig(
        [
            ConfigFile.from_path(path, condition_matchers=_conditions(clone, path.parent))
            for path in paths
            if path.is_file()
        ]
    )


def _conditions(clone: Clone, beside: Path) -> dict[str, ConditionMatcher]:
    def folders(pattern: str) -> str:
        pattern = f"{beside}{pattern[1:]}" if pattern[:2] == "./" else os.path.expanduser(pattern)
        if not pattern.startswith("/"):
            return f"*/{pattern}"
        return os.path.realpath(pattern) + "/" * pattern.endswith("/")

    def is_on_branch(pattern: str) -> bool:
        head = os.fsdecode((clone.own / "HEAD").read_bytes()).strip()
        return _matches(head, f"ref: refs/heads/{pattern}")

    def has_remote(pattern: str) -> bool:
        own = ConfigFile.from_path(clone.common / "config")
        remotes = (section for section in own.sections() if section[0] == b"remote")
        urls = (value for remote in remotes for key, value in own.items(remote) if key == b"url")
        return any(_matches(os.fsdecode(url), pattern) for url in urls)

    return {
        "gitdir:": lambda pattern: _matches(str(clone.own), folders(pattern)),
        "gitdir/i:": lambda pattern: _matches(str(clone.own).lower(), folders(pattern).lower()),
        "onbranch:": is_on_branch,
        "hasconfig:remote.*.url:": has_remote,
    }


def _matches(text: str, pattern: str) -> bool:
    return fnmatchcase(text, (pattern + "*" * pattern.endswith("/")).replace("**/", "*"))
