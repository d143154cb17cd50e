"""Tells a write journal of this person's hippo from one that a clone brought along."""

from pathlib import Path

from hippo_core.home import home_folder
from hippo_core.signing import signature


def seal(data: bytes) -> str:
    return signature(Path(home_folder()), "journal", data)
