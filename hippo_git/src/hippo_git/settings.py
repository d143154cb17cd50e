"""Git's settings as they hold in a clone.

dulwich follows no `includeIf` in a person's own files and takes an included file only once,
so it is left to parse one section at a time.
"""

import io
import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from dulwich import wildmatch
from dulwich.config import ConfigFile, StackedConfig, get_xdg_config_home_path

from hippo_git.clone import Clone

_Setting = tuple[tuple[bytes, ...], bytes, bytes]
_SECTION_START = re.compile(rb"(?m)(?<!\\\n)(?<!\\\r\n)^(?=[ \t]*\[)")
_DEEPEST_INCLUDE = 10


def git_settings(clone: Clone | None) -> StackedConfig:
    merged = ConfigFile()
    for section, key, value in _Reading(clone).settings():
        merged.add(section, key, value)
    return StackedConfig([merged])


def _files(clone: Clone | None) -> Iterator[Path]:
    """The weakest first."""
    if not os.environ.get("GIT_CONFIG_NOSYSTEM"):
        yield Path(os.environ.get("GIT_CONFIG_SYSTEM", "/etc/gitconfig"))
    if "GIT_CONFIG_GLOBAL" in os.environ:
        yield Path(os.environ["GIT_CONFIG_GLOBAL"])
    else:
        yield Path(get_xdg_config_home_path("git", "config"))
        yield Path(os.path.expanduser("~/.gitconfig"))
    if clone and (shared := clone.common / "config").is_file():
        yield shared
        own = ConfigFile.from_path(shared, expand_includes=False)
        extensions = {key.lower(): value.lower() for key, value in own.items((b"extensions",))}
        if extensions.get(b"worktreeconfig") in (b"true", b"yes", b"on", b"1"):
            yield clone.own / "config.worktree"


class _Reading:
    def __init__(self, clone: Clone | None, *, knows_remotes: bool = True) -> None:
        self._clone, self._knows_remotes = clone, knows_remotes

    def settings(self) -> Iterator[_Setting]:
        for file in _files(self._clone):
            yield from self._settings_in(file, 0)

    def _settings_in(self, file: Path, depth: int) -> Iterator[_Setting]:
        if not os.path.isfile(file):
            return
        if depth > _DEEPEST_INCLUDE:
            raise ValueError(f"the includes in {file} go in a circle")
        for text in _SECTION_START.split(file.read_bytes()):
            parsed = ConfigFile.from_file(io.BytesIO(text), expand_includes=False)
            for name, *rest in parsed.sections():
                section = (name.lower(), *rest)
                for key, value in parsed.items(section):
                    yield section, key.lower(), value
                    if key.lower() == b"path" and self._includes(section, file):
                        included = file.parent / os.path.expanduser(os.fsdecode(value))
                        yield from self._settings_in(included, depth + 1)

    def _includes(self, section: tuple[bytes, ...], file: Path) -> bool:
        if section[0] != b"includeif" or len(section) < 2:
            return section == (b"include",)
        kind, _, pattern = os.fsdecode(section[1]).partition(":")
        if kind == "hasconfig" and (urls := pattern.removeprefix("remote.*.url:")) != pattern:
            return any(_matches(url, urls) for url in self._remotes)
        if self._clone and kind in ("gitdir", "gitdir/i"):
            folders = _folders(pattern, file)
            return _matches(str(self._clone.own), folders, fold_case=kind == "gitdir/i")
        if self._clone and kind == "onbranch":
            head = os.fsdecode((self._clone.own / "HEAD").read_bytes()).strip()
            return _matches(head, _and_below(f"ref: refs/heads/{pattern}"))
        return False

    @cached_property
    def _remotes(self) -> list[str]:
        """A remote counts wherever it is set, even after the condition that asks for it."""
        found = _Reading(self._clone, knows_remotes=False).settings() if self._knows_remotes else ()
        return [os.fsdecode(url) for at, key, url in found if (at[0], key) == (b"remote", b"url")]


def _folders(pattern: str, file: Path) -> str:
    if pattern.startswith("./"):
        pattern = f"{file.resolve().parent}{pattern[1:]}"
    pattern = os.path.expanduser(pattern)
    if not pattern.startswith("/"):
        return _and_below(f"**/{pattern}")
    # Git follows a link here only for a shell that came through it. A name must not depend on that.
    return _and_below(os.path.realpath(pattern).rstrip("/") + "/" * pattern.endswith("/"))


def _and_below(pattern: str) -> str:
    return pattern + "**" * pattern.endswith("/")


def _matches(text: str, pattern: str, *, fold_case: bool = False) -> bool:
    try:
        expression = wildmatch.translate(os.fsencode(pattern))
    except wildmatch.MalformedPattern:
        return False
    flags = re.DOTALL | (re.IGNORECASE if fold_case else re.NOFLAG)
    return bool(re.fullmatch(expression, os.fsencode(text), flags))
