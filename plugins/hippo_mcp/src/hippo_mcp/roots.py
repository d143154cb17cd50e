"""Finds the project of a client that starts its servers in none, as VS Code does."""

from pathlib import Path
from typing import Any

from mcp.server import ServerRequestContext
from mcp.shared.exceptions import MCPError

from hippo_agent_kit.folders import local_path
from mcp import types

_SECONDS = 2


async def project_folder(context: ServerRequestContext[Any], cwd: Path) -> Path:
    """The first folder that the client has open, or else `cwd`. A window's folders can change."""
    session = context.session
    has_roots = session.client_capabilities and session.client_capabilities.roots
    if cwd not in (Path.home().resolve(), cwd.parent) or not has_roots:
        return cwd
    try:
        listed = await session.send_request(
            types.ListRootsRequest(), types.ListRootsResult, _SECONDS
        )
    except (MCPError, ValueError):
        return cwd
    folders = (Path(local_path(str(root.uri))) for root in listed.roots)
    return next(filter(Path.is_dir, folders), cwd)
