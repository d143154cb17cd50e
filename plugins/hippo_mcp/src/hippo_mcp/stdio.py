"""Runs a server on standard input and output until the input closes."""

import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import redirect_stdout
from typing import Any

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from mcp import types

_Incoming = SessionMessage | Exception
_GRACE_TICKS, _TICK_SECONDS = 400, 0.005


def serve(server: Server[Any]) -> None:
    anyio.run(_serve, server)


async def _serve(server: Server[Any]) -> None:
    async with stdio_server() as (incoming, outgoing), incoming, outgoing:
        # A tool's `print` would wait in the buffer and reach the client at exit.
        with redirect_stdout(sys.stderr):
            async for first in incoming:
                # The SDK fixes the protocol's version at the first request. A probe gets an
                # exchange of its own, so that the client may still choose `initialize`.
                request = _request(first)
                probe = request is not None and request.method == "server/discover"
                alone = probe or request is None
                await _exchange(server, first, None if alone else incoming, outgoing.send)


async def _exchange(
    server: Server[Any],
    first: _Incoming,
    rest: AsyncIterator[_Incoming] | None,
    send: Callable[[SessionMessage], Awaitable[None]],
) -> None:
    """Pass the messages on, and hold back their end, at which the SDK drops unfinished requests."""
    to_server, requests = anyio.create_memory_object_stream[_Incoming]()
    replies, from_server = anyio.create_memory_object_stream[SessionMessage]()
    unanswered: set[object] = set()

    async def pass_request(item: _Incoming) -> None:
        if request := _request(item):
            unanswered.add(request.id)
        await to_server.send(item)

    async def pass_replies() -> None:
        async with from_server:
            async for reply in from_server:
                await send(reply)
                if not _request(reply):
                    unanswered.discard(getattr(reply.message, "id", None))

    async with anyio.create_task_group() as tasks, to_server:
        tasks.start_soon(server.run, requests, replies, server.create_initialization_options())
        tasks.start_soon(pass_replies)
        await pass_request(first)
        if rest is not None:
            async for item in rest:
                await pass_request(item)
        # A cancelled request is never answered. Ticks leave out the time that tools take.
        for _ in range(_GRACE_TICKS):
            if not unanswered:
                break
            await anyio.sleep(_TICK_SECONDS)


def _request(item: _Incoming) -> types.JSONRPCRequest | None:
    message = item.message if isinstance(item, SessionMessage) else None
    return message if isinstance(message, types.JSONRPCRequest) else None
