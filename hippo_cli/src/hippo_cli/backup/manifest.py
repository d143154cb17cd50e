"""A backup's table of contents.

The zip file has `manifest.json`, `home/PATH` and, for the Nth workspace, `workspace-N/PATH`.
"""

import posixpath
from typing import Literal

from attrs import frozen

from hippo_core.records import DamagedError, PathText, dump, read_record

NAME = "manifest.json"
HOME = "home"
_VERSION = 2
_MAX_NANOSECONDS = 2**63


@frozen
class Entry:
    sha256: str
    modified: int
    """In nanoseconds. A plugin may take a hand-written file's id and time from this."""


@frozen
class Manifest:
    created: str
    workspaces: dict[str, PathText]
    """Each workspace's folder in the backup, and where it was."""
    files: dict[str, Entry]
    format: Literal["hippo-backup"] = "hippo-backup"

    def dump(self) -> bytes:
        return dump(self, _VERSION, ensure_ascii=True)


def parse(data: bytes) -> Manifest:
    """Raises `NewerFormatError`, or `ValueError` with the cause."""
    try:
        manifest = read_record(Manifest, data, NAME, version=_VERSION)
    except DamagedError:
        raise ValueError(f"its {NAME} cannot be read") from None
    timely = all(abs(entry.modified) < _MAX_NANOSECONDS for entry in manifest.files.values())
    if not (timely and all(map(_is_root, manifest.workspaces.values()))):
        raise ValueError(f"its {NAME} cannot be read")
    for name in manifest.files:
        folder, _, path = name.partition("/")
        if folder not in (HOME, *manifest.workspaces) or not path or not _stays_inside(name):
            raise ValueError(f"the path {name!r} leaves its folder")
    return manifest


def _is_root(root: str) -> bool:
    return posixpath.isabs(root) and "\0" not in root


def _stays_inside(name: str) -> bool:
    parts = name.lower().split("/")
    return not {"", ".", "..", ".git"} & set(parts) and not {"\\", "\0"} & set(name)
