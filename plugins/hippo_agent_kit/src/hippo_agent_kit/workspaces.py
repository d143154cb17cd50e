"""For VS Code and editors built on it: the folder that a window had open, here or elsewhere."""

import posixpath
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from hippo_agent_kit.json_text import Json
from hippo_agent_kit.json_values import list_at, parse_json, text_at
from hippo_agent_kit.mounts import Mounts
from hippo_agent_kit.settings_file import SettingsFile
from hippo_core.errors import HippoError

_FORMAT = Json(comments=True, trailing_commas=True)
_URI = re.compile(r"(file|vscode-remote)://([^/]*)(/.*)", re.DOTALL)
_DRIVE = re.compile(r"^/(?=[A-Za-z]:)")
_CONTAINER = re.compile(r"dev-container\+((?:[0-9a-f]{2})+)")


class Place(NamedTuple):
    cwd: str | None
    """As the agent's tools name it."""
    mounts: Mounts


def place_of(uri: str) -> Place:
    found = _URI.fullmatch(uri)
    return place_at(path_of(unquote(found[3])), found[2]) if found else place_at("")


def place_at(folder: str, authority: str = "") -> Place:
    """`authority` is that of a remote window's URI."""
    host_folder = _host_folder(unquote(authority)) if folder not in ("", "/") else ""
    return Place(folder or None, Mounts({folder: host_folder} if host_folder else {}))


def path_of(uri_path: str) -> str:
    return uri_path and _DRIVE.sub("", posixpath.normpath(uri_path))


def first_folder(storage: Path) -> str:
    """The URI for a window's folder in `workspaceStorage`. Raises `HippoError` on damage."""
    opened = SettingsFile(storage / "workspace.json", _FORMAT).values
    listing = text_at(opened, "workspace")
    if not listing:
        return text_at(opened, "folder")
    beside, _, name = listing.rpartition("/")
    for folder in _listed_folders(listing):
        if uri := text_at(folder, "uri"):
            return uri
        if path := text_at(folder, "path").replace("\\", "/").replace("%", "%25"):
            is_absolute = path.startswith("/") or path[1:2] == ":"
            return f"file:///{path.lstrip('/')}" if is_absolute else f"{beside}/{path}"
    # A workspace that was never saved has its file among VS Code's own.
    return beside if name.endswith(".code-workspace") else ""


def _listed_folders(listing: str) -> list[object]:
    """Empty where the workspace's file is on another machine, gone or damaged."""
    found = _URI.fullmatch(listing)
    file = Path(path_of(unquote(found[3]))) if found and found[1] == "file" else None
    try:
        values = SettingsFile(file, _FORMAT).values if file and file.is_file() else {}
    except (HippoError, OSError):
        return []
    return list_at(values, "folders")


def _host_folder(authority: str) -> str:
    """A dev container's name holds the folder that it mounts: bare, or in a JSON object."""
    container = _CONTAINER.match(authority)
    described = bytes.fromhex(container[1]).decode(errors="replace") if container else ""
    return text_at(parse_json(described), "hostPath") if described[:1] == "{" else described
