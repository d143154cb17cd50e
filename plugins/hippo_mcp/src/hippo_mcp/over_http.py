"""hippo's tools over streamable HTTP, for a server that has already identified each caller."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from hippo_core.app import Hippo
from hippo_core.tools import Tool, ToolScope
from hippo_mcp.server import Context, answer, new_server
from hippo_mcp.toolbox import Toolbox
from mcp import types


class Guest:
    """One caller's tools. Its name is `app.owner`, whatever its client calls itself."""

    def __init__(self, app: Hippo, scopes: Collection[ToolScope]) -> None:
        self._app, self.toolbox = app, Toolbox(app, scopes)
        # One thread each: a caller's calls share an index, and a slow one holds up nobody else.
        self._worker = ThreadPoolExecutor(1)

    async def listed(self) -> list[Tool]:
        root = self._app.require_workspace_root()
        return await asyncio.wrap_future(self._worker.submit(self.toolbox.listed, cwd=root))

    async def call(self, name: str, arguments: Mapping[str, Any]) -> types.CallToolResult:
        def run() -> str:
            root = self._app.require_workspace_root()
            return self.toolbox.call(name, arguments, cwd=root, agent=self._app.owner)

        return await asyncio.wrap_future(self._worker.submit(answer, self._app, run))


def transport(app: Hippo, guest_of: Callable[[Any], Guest]) -> StreamableHTTPSessionManager:
    """`guest_of` gets the HTTP request. No session is kept, so none outlives a caller's key."""

    async def call(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        return await guest_of(context.request).call(params.name, params.arguments or {})

    server = new_server(app, lambda context: guest_of(context.request).listed(), call)
    return StreamableHTTPSessionManager(server, json_response=True, stateless=True)
