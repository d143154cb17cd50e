"""The name that git would put on a commit."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from dulwich.config import ConfigFile, StackedConfig

from hippo_git.checkout import config_file


def user_name(folder: Path) -> Iterator[str]:
    """Agents' hooks wait for this, so it reads the settings without opening the repository."""
    with suppress(KeyError, OSError, ValueError):
        files = StackedConfig.default_backends()
        if own := config_file(folder):
            files.insert(0, ConfigFile.from_path(own))
        yield StackedConfig(files).get((b"user",), b"name").decode(errors="replace")
