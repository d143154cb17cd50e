"""The folder that a chat's window had open, on this machine or another."""

import posixpath
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from hippo_agent_kit.json_text import Json
from hippo_agent_kit.json_values import parse_json, text_at
from hippo_agent_kit.mounts import Mounts
from hippo_agent_kit.settings_file import SettingsFile
from hippo_agents.vscode.state import objects_at
from hippo_core.errors import HippoError

_FORMAT = Json(comments=True, trailing_commas=True)
_URI = re.compile(r"(file|vscode-remote)://([^/]*)(/.*)", re.DOTALL)
_DRIVE = re.compile(r"^/(?=[A-Za-z]:)")
_CONTAINER = re.compile(r"dev-container\+((?:[0-9a-f]{2})+)")


class Place(NamedTuple):
    cwd: str | None
    """As the agent's tools name it."""
    mounts: Mounts


def place_of(chat: Path, own_folder: object) -> Place:
    """A chat that names no folder of its own is in the first of its window's."""
    uri = own_folder if own_folder and isinstance(own_folder, str) else _first_folder(chat)
    if not (found := _URI.fullmatch(uri)):
        return Place(None, Mounts({}))
    cwd = path_of(unquote(found[3]))
    host_folder = _host_folder(unquote(found[2]))
    return Place(cwd, Mounts({cwd: host_folder} if host_folder and cwd != "/" else {}))


def path_of(uri_path: str) -> str:
    return uri_path and _DRIVE.sub("", posixpath.normpath(uri_path))


def _first_folder(chat: Path) -> str:
    if chat.parent.name != "chatSessions":
        return ""
    opened = SettingsFile(chat.parent.parent / "workspace.json", _FORMAT).values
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


def _listed_folders(listing: str) -> list[dict[str, object]]:
    """Empty where the workspace's file is on another machine, gone or damaged."""
    found = _URI.fullmatch(listing)
    file = Path(path_of(unquote(found[3]))) if found and found[1] == "file" else None
    try:
        values = SettingsFile(file, _FORMAT).values if file and file.is_file() else {}
    except (HippoError, OSError):
        return []
    return objects_at(values, "folders")


def _host_folder(authority: str) -> str:
    """A dev container's name holds the folder that it mounts: bare, or in a JSON object."""
    container = _CONTAINER.match(authority)
    described = bytes.fromhex(container[1]).decode(errors="replace") if container else ""
    return text_at(parse_json(described), "hostPath") if described[:1] == "{" else described
