"""How long the pages of a running dashboard take, in a workspace with many notes."""

import subprocess
import time
from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

import httpx

from corpus import write_notes
from harness import Machine, expect
from rows import Row, timed

_NOTES = 10_000


def dashboard(machine: Machine) -> Iterator[Row]:
    root = machine.root / "dashboard"
    write_notes(root / "notes", _NOTES)
    machine.hippo("init", cwd=root)
    note = max((root / "notes").rglob("*.md")).relative_to(root).as_posix()
    pages = {"home": "/", "review": "/review", "notes": "/notes", "a note": f"/notes/{quote(note)}"}

    def load(address: str, _: int) -> float:
        start = time.perf_counter()
        response = client.get(address)
        expect(response.status_code == 200, f"{address} answered {response.status_code}")
        return time.perf_counter() - start

    argv = [machine.programs / "hippo", "dashboard", "--no-open"]
    with subprocess.Popen(
        argv, stdout=subprocess.PIPE, cwd=root, env=machine.env, encoding="utf-8"
    ) as server:
        try:
            link = next(line.strip() for line in server.stdout if "token=" in line)
            origin = link.partition("/?")[0]
            with httpx.Client(base_url=origin, trust_env=False, timeout=60) as client:
                client.get(link)
                for name, address in pages.items():
                    timing = machine.against_bare_python(partial(load, address))
                    yield timed(f"Dashboard, {_NOTES:,} notes: {name}", timing, 8)
        finally:
            server.terminate()
