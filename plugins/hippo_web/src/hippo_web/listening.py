"""Runs a guarded application on a socket."""

import os
import socket
from contextlib import suppress

import uvicorn

from hippo_core.errors import HippoError
from hippo_web.guard import Guard


def listen(host: str, port: int) -> socket.socket:
    """Connections queue from here on, so an address can be printed before `run` starts."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
        raise HippoError(
            f"cannot listen on {host}:{port}: {cause.lower()}; choose another port with -p"
        ) from error
    # Without this, each answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(guarded: Guard, listener: socket.socket) -> None:
    """Serve until interrupted. No address is logged, since one can hold a token or a search."""
    config = uvicorn.Config(
        guarded,
        ws="none",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=3,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
