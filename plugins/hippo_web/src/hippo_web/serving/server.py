"""The dashboard and MCP as one application, in which everything runs on a confined `Hippo`."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, cast

from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.routing import Route, Router

from hippo_core.app import Hippo
from hippo_core.tools import ToolScope
from hippo_web.guard import Guard
from hippo_web.serving.authentication import MCP_PATH, SIGN_IN_PATH, SIGN_OUT_PATH, Authentication
from hippo_web.serving.confinement import ConfinedHippo
from hippo_web.serving.keys import Key, Keyring
from hippo_web.site import Site

if TYPE_CHECKING:
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager


def has_mcp() -> bool:
    return find_spec("hippo_mcp") is not None


def application(app: Hippo, origins: list[str], port: int) -> Guard:
    root = app.require_workspace_root()
    keys = Authentication(Keyring(app), secure=origins[0].startswith("https:"), port=port)
    routes = [
        Route(SIGN_IN_PATH, keys.sign_in, methods=["GET", "POST"]),
        Route(SIGN_OUT_PATH, keys.sign_out, methods=["POST"]),
    ]
    site = Site(ConfinedHippo(root, "dashboard"), for_keys=True)
    if has_mcp():
        mcp = _mcp(app, root)
        routes.append(Route(MCP_PATH, mcp.asgi_app))
        router = Router(routes, redirect_slashes=False, default=site, lifespan=lambda _: mcp.run())
    else:
        router = Router(routes, redirect_slashes=False, default=site)
    return Guard(ExceptionMiddleware(router), origins=origins, identify=keys)


def _mcp(app: Hippo, root: Path) -> "StreamableHTTPSessionManager":
    from hippo_mcp.over_http import Guest, transport

    @cache
    def guest(key: Key) -> Guest:
        return Guest(ConfinedHippo(root, key.name), ("read", cast(ToolScope, key.scope)))

    return transport(app, lambda request: guest(request.user.key))
