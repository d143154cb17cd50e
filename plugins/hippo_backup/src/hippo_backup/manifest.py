"""A backup's table of contents.

The zip file has `manifest.json`, `home/PATH` and, for the Nth workspace, `workspace-N/PATH`.
"""

import json
import posixpath
from typing import Any, NamedTuple

NAME = "manifest.json"
HOME = "home"
_FORMAT, _VERSION = "hippo-backup", 1
_MAX_NANOSECONDS = 2**63


class NewerError(Exception):
    pass


class Entry(NamedTuple):
    sha256: str
    modified: int
    """In nanoseconds. An episode that was written by hand takes its id and its time from this."""


class Manifest(NamedTuple):
    created: str
    workspaces: dict[str, str]
    """Each workspace's folder in the backup, and where it was."""
    files: dict[str, Entry]

    def dump(self) -> bytes:
        files = {name: entry._asdict() for name, entry in self.files.items()}
        values = {"format": _FORMAT, "version": _VERSION, **self._asdict(), "files": files}
        return json.dumps(values, indent=1).encode()


def parse(data: bytes) -> Manifest:
    """Raises `NewerError`, or `ValueError` with the cause."""
    try:
        values = json.loads(data)
        if values["format"] == _FORMAT and values["version"] > _VERSION:
            raise NewerError
        files = {name: Entry(**entry) for name, entry in values["files"].items()}
        manifest = Manifest(values["created"], dict(values["workspaces"]), files)
        sound = (values["format"], values["version"]) == (_FORMAT, _VERSION) and (
            all(map(_is_root, manifest.workspaces.values()))
            and all(_is_time(entry.modified) for entry in files.values())
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        sound = False
    if not sound:
        raise ValueError(f"its {NAME} cannot be read")
    for name in files:
        folder, _, path = name.partition("/")
        if folder not in (HOME, *manifest.workspaces) or not path or not _stays_inside(name):
            raise ValueError(f"the path {name!r} leaves its folder")
    return manifest


def _is_time(value: Any) -> bool:
    return isinstance(value, int) and abs(value) < _MAX_NANOSECONDS


def _is_root(root: Any) -> bool:
    return posixpath.isabs(root) and "\0" not in root


def _stays_inside(name: str) -> bool:
    parts = name.lower().split("/")
    return not {"", ".", "..", ".git"} & set(parts) and not {"\\", "\0"} & set(name)
