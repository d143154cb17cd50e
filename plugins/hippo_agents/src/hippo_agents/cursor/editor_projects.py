"""Finds the folder of a chat in the editor, which each generation records in another place."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from sqlite3 import Connection
from typing import Any
from urllib.parse import unquote, urlsplit

from hippo_agent_kit.databases import columns, reading
from hippo_agent_kit.json_values import as_object, parse_json, text_at
from hippo_agents.saved import saved_text
from hippo_core.errors import HippoError

_Listings = dict[str, dict[str, Any]]


def listing_of(db: Connection, path: Path, id: str) -> dict[str, Any]:
    """The chat's item in the list of chats."""
    if {"composerId", "value"} <= columns(db, "composerHeaders"):
        query = "SELECT CAST(value AS BLOB) FROM composerHeaders WHERE composerId = ?"
        if row := db.execute(query, (id,)).fetchone():
            return as_object(parse_json(row[0] or b""))
    if listed := _by_id(_item(db, "composer.composerHeaders")).get(id):
        return listed
    for workspace in _workspaces(path).glob("*/state.vscdb"):
        # A list that cannot be read leaves its chats without a folder.
        with suppress(HippoError, OSError):
            if listed := _listed_in(workspace, workspace.stat().st_mtime_ns).get(id):
                return {"workspaceIdentifier": {"id": workspace.parent.name}, **listed}
    return {}


def folder_of(workspace: Any, path: Path) -> str | None:
    """None for a window without a folder, or with several."""
    if folder := text_at(as_object(workspace).get("uri"), "fsPath"):
        return folder
    if not (id := text_at(workspace, "id")).isalnum():
        return None
    described = parse_json(saved_text(_workspaces(path) / id / "workspace.json"))
    try:
        return unquote(urlsplit(text_at(described, "folder")).path) or None
    except ValueError:
        return None


def _workspaces(path: Path) -> Path:
    return path.parent.parent / "workspaceStorage"


@lru_cache(4096)
def _listed_in(workspace: Path, modified: int) -> _Listings:
    with reading(workspace) as db:
        return _by_id(_item(db, "composer.composerData"))


def _item(db: Connection, key: str) -> bytes:
    row = db.execute("SELECT CAST(value AS BLOB) FROM ItemTable WHERE key = ?", (key,)).fetchone()
    return (row and row[0]) or b""


@lru_cache(2)
def _by_id(item: bytes) -> _Listings:
    chats = as_object(parse_json(item)).get("allComposers")
    return {text_at(chat, "composerId"): chat for chat in chats} if isinstance(chats, list) else {}
