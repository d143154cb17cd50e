"""The real `hippo serve` on loopback, and the MCP SDK's own client to speak to it."""

import re
import subprocess
from contextlib import asynccontextmanager, contextmanager

import httpx
import httpx2
from mcp.client.streamable_http import streamable_http_client

from mcp import Client


def new_key(machine, name, scope):
    return machine.hippo("keys", "add", name, "--scope", scope).stdout.strip()


@contextmanager
def serving(machine, *arguments):
    """Yields the address that it listens on. Its output must hold no key and no traceback."""
    log = machine.root / "serve-errors"
    with log.open("w") as errors:
        process = subprocess.Popen(
            [machine.program, "serve", "--port", "0", *arguments],
            cwd=machine.project,
            env=machine.env,
            stdout=subprocess.PIPE,
            stderr=errors,
            encoding="utf-8",
        )
    try:
        found = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())
        assert found, log.read_text()
        yield found[0]
    finally:
        process.terminate()
        output = process.communicate(timeout=30)[0] + log.read_text()
        assert "Traceback" not in output and "hippo_key_" not in output, output


@contextmanager
def signed_in(origin, key):
    options = {"headers": {"Origin": origin}, "follow_redirects": True, "timeout": 60}
    with httpx.Client(base_url=origin, **options) as client:
        assert client.post("/sign-in", data={"key": key}).url.path == "/"
        yield client


class Agent:
    def __init__(self, client):
        self._client = client

    async def tools(self):
        return {tool.name: tool for tool in (await self._client.list_tools()).tools}

    async def call(self, name, /, *, fails=False, **arguments):
        result = await self._client.call_tool(name, arguments)
        assert result.is_error == fails, result
        return result.content[0].text


@asynccontextmanager
async def connected(origin, key, **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, timeout=60) as http,
        Client(streamable_http_client(f"{origin}/mcp", http_client=http), **options) as client,
    ):
        yield Agent(client)
