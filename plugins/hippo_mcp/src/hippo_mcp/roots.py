"""Finds the project of a client that starts its servers in none, as VS Code does."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from mcp.server import ServerRequestContext
from mcp.shared.exceptions import MCPError

from hippo_agent_kit.folders import local_path
from mcp import types

_SECONDS = 2


class ProjectFinder:
    def __init__(self, cwd: Path) -> None:
        self._cwd = self._latest = cwd

    async def folder(self, context: ServerRequestContext[Any]) -> Path:
        """The first folder that the client has open, or else `cwd`. A window's can change."""
        session, cwd = context.session, self._cwd
        has_roots = session.client_capabilities and session.client_capabilities.roots
        if cwd not in (Path.home().resolve(), cwd.parent) or not has_roots:
            return cwd
        # A client that is too busy to answer is still where it was.
        with suppress(MCPError, ValueError):
            listed = await session.send_request(
                types.ListRootsRequest(), types.ListRootsResult, _SECONDS
            )
            folders = (Path(local_path(str(root.uri))) for root in listed.roots)
            self._latest = next(filter(Path.is_dir, folders), cwd)
        return self._latest
