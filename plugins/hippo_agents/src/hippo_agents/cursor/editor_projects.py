"""Finds the folder of a chat in the editor, which each generation records in another place."""

from functools import lru_cache
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from hippo_agent_kit.databases import columns, reading
from hippo_agent_kit.json_values import as_object, list_at, parse_json, text_at
from hippo_agent_kit.workspaces import Place, first_folder, place_at, place_of
from hippo_core.errors import HippoError

_Listings = dict[str, dict[str, Any]]


def listing_of(db: Connection, path: Path, id: str) -> dict[str, Any]:
    """The chat's item in the list of chats. It has a `problem` if such a list cannot be read."""
    if {"composerId", "value"} <= (names := columns(db, "composerHeaders")):
        window = "workspaceId" if "workspaceId" in names else "NULL"
        query = f"SELECT CAST(value AS BLOB), {window} FROM composerHeaders WHERE composerId = ?"
        if row := db.execute(query, (id,)).fetchone():
            return {"workspaceIdentifier": {"id": row[1]}, **as_object(parse_json(row[0] or b""))}
    if listed := _by_id(_item(db, "composer.composerHeaders")).get(id):
        return listed
    unlisted = {}
    for workspace in _workspaces(path).glob("*/state.vscdb"):
        try:
            if listed := _listed_in(workspace, workspace.stat().st_mtime_ns).get(id):
                return {"workspaceIdentifier": {"id": workspace.parent.name}, **listed}
        except (HippoError, OSError) as error:
            unlisted = {"problem": f"{workspace} may name a chat's folder, but {error}"}
    return unlisted


def place_in(listed: dict[str, Any], path: Path) -> Place:
    """Of a window with several folders, the first."""
    workspace = as_object(listed.get("workspaceIdentifier"))
    agent = as_object(as_object(listed.get("agentLocation")).get("environment"))
    for uri in (workspace.get("uri"), agent.get("uri")):
        if folder := text_at(uri, "fsPath"):
            return place_at(folder, text_at(uri, "authority"))
    id = text_at(workspace, "id")
    if opened := id.isalnum() and first_folder(_workspaces(path) / id):
        return place_of(opened)
    tracked = list_at(listed, "trackedGitRepos")
    return place_at(text_at(tracked[0], "repoPath") if tracked else "")


def _workspaces(path: Path) -> Path:
    return path.parent.parent / "workspaceStorage"


@lru_cache(4096)
def _listed_in(workspace: Path, modified: int) -> _Listings:
    with reading(workspace) as db:
        return _by_id(_item(db, "composer.composerData")) if columns(db, "ItemTable") else {}


def _item(db: Connection, key: str) -> bytes:
    row = db.execute("SELECT CAST(value AS BLOB) FROM ItemTable WHERE key = ?", (key,)).fetchone()
    return (row and row[0]) or b""


@lru_cache(2)
def _by_id(item: bytes) -> _Listings:
    chats = list_at(parse_json(item), "allComposers")
    return {text_at(chat, "composerId"): chat for chat in chats}
