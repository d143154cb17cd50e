"""How long an agent waits for a recall from a running MCP server."""

import json
import subprocess
import time
from collections.abc import Iterator

from corpus import FACTS
from harness import Machine, expect
from rows import Row, timed


def mcp_recall(machine: Machine) -> Iterator[Row]:
    def ask(number: int, method: str, **params: object) -> str:
        send({"id": number, "method": method, "params": params})
        return server.stdout.readline()

    def send(message: dict[str, object]) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

    def recall(run: int) -> float:
        fact = FACTS[run % len(FACTS)]
        arguments = {"query": fact.question, "all_projects": True}
        start = time.perf_counter()
        line = ask(run + 1, "tools/call", name="recall", arguments=arguments)
        seconds = time.perf_counter() - start
        text = json.loads(line)["result"]["content"][0]["text"]
        expect(fact.answer in text, f"MCP recall did not answer {fact.question!r}:\n{text}")
        return seconds

    with subprocess.Popen(
        [machine.programs / "hippo", "mcp"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=machine.root,
        env=machine.env,
        encoding="utf-8",
    ) as server:
        client = {"name": "benchmark", "version": "1"}
        ask(0, "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        send({"method": "notifications/initialized"})
        timing = machine.against_bare_python(recall, runs=25)
    yield timed("MCP `recall`, running server", timing, 1)
