"""The name that git would put on a commit."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hippo_git.clone import find_clone
from hippo_git.settings import git_settings


def user_name(folder: Path) -> Iterator[str]:
    """Agents' hooks wait for this, so it reads the settings without opening the repository."""
    with suppress(KeyError, OSError, ValueError):
        yield git_settings(find_clone(folder)).get((b"user",), b"name").decode(errors="replace")
