"""Where Cline keeps its files, and which of them are sessions."""

import os
from pathlib import Path

from hippo_agent_kit.folders import agent_folder

ID_PREFIX = "cline-"
MESSAGES = ".messages.json"


def cline_folder() -> Path:
    return agent_folder("CLINE_DIR", "~/.cline")


def data_folder() -> Path:
    return agent_folder("CLINE_DATA_DIR", cline_folder() / "data")


def sessions_folder() -> Path:
    return agent_folder("CLINE_SESSION_DATA_DIR", data_folder() / "sessions")


def manifest_of(messages: Path) -> Path:
    """Sub-agents' messages lie in their parent's folder, and share its manifest."""
    return messages.with_name(f"{messages.parent.name}.json")


def is_session(file: os.DirEntry[str]) -> bool:
    if not file.name.endswith(MESSAGES):
        return False
    path = Path(file)
    return file.name == path.parent.name + MESSAGES or manifest_of(path).exists()
