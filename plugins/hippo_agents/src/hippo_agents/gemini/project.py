"""Finds the folder that a chat was held in. The chat itself has only the SHA-256 of its path."""

import os
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path, PurePath

from hippo_agent_kit.json_values import as_object, parse_json
from hippo_core.errors import HippoError
from hippo_core.files import read_within


def recorded_folder(chat: Path, project_hash: str | None) -> str | None:
    """From the files that Gemini CLI keeps around `tmp/<project>/chats`."""
    project = next((above.parent for above in chat.parents[:2] if above.name == "chats"), None)
    if project is None:
        return None
    if folder := _text(project / ".project_root").strip():
        return folder
    home = project.parent.parent
    names = as_object(_json(home / "projects.json").get("projects"))
    named = next((folder for folder, name in names.items() if name == project.name), None)
    return named or folder_among([*names, *_json(home / "trustedFolders.json")], project_hash)


def folder_among(paths: Iterable[object], project_hash: str | None) -> str | None:
    """The folder with this hash, if one of the paths is it or lies inside it."""
    for path in paths:
        if isinstance(path, str) and len(path) < 4096 and os.path.isabs(path):
            for folder in map(str, (PurePath(path), *PurePath(path).parents)):
                if sha256(folder.encode(errors="replace")).hexdigest() == project_hash:
                    return folder
    return None


def _text(path: Path) -> str:
    try:
        return read_within(path, 64).decode("utf-8-sig", errors="replace")
    except (OSError, HippoError):
        return ""


def _json(path: Path) -> dict[str, object]:
    return as_object(parse_json(_text(path)))
