"""Where an agent keeps its files."""

import os
from pathlib import Path


def agent_folder(variable: str, default: Path | str) -> Path:
    """The folder that an environment variable names, or else `default`, with `~` expanded."""
    return Path(os.environ.get(variable) or default).expanduser()
