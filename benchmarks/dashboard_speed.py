"""How long the dashboard's pages take, with 10,000 notes and a 20,000-turn session."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import quote, urlencode
from urllib.request import HTTPCookieProcessor, OpenerDirector, ProxyHandler, build_opener

from corpus import FACTS, write_notes, write_session
from harness import Machine, expect
from memory_speed import FILL
from rows import Row, timed


def dashboard(machine: Machine) -> Iterator[Row]:
    workspace = machine.root / "web"
    write_notes(workspace / "notes", 10_000)
    machine.hippo("init", cwd=workspace)
    session = write_session(machine.own_projects, 1, str(workspace), seed=3)
    for number in range(10_000):
        session.human(f"Step {number}. {session.material.prose(200)}")
        session.agent(session.material.prose(600))
    session.save()
    machine.hippo("ingest", cwd=workspace)
    searches = [(f"/search?{urlencode({'q': fact.question})}", "<mark>") for fact in FACTS]
    note = max((workspace / "notes").rglob("*.md")).relative_to(workspace).as_posix()
    pages = {
        "home": [("/", "</html>")],
        "review": [("/review", "</html>")],
        "notes, 10,000 of them": [("/notes", "</html>")],
        "a note": [(f"/notes/{quote(note)}", "</html>")],
        "search, 10,000 notes": searches,
        "reader, 20,000 turns": [(f"/sessions/{session.id}?turn=19000", 'id="turn-19000"')],
        "sessions": [("/sessions", "the latest activity first")],
        "activity": [("/activity?days=90", "Agents worked on")],
        "packs": [("/packs", "hippo add")],
    }
    # The long session must fall within the activity page's days.
    machine.env["HIPPO_NOW"] = session.clock.isoformat()
    rows = _pages(machine, workspace, pages)
    del machine.env["HIPPO_NOW"]
    yield from rows
    crowded = machine.root / "crowded"
    # The rows on memories leave this workspace behind, unless this runs alone.
    if not crowded.exists():
        crowded.mkdir()
        machine.hippo("init", cwd=crowded)
        machine.python("-c", FILL, str(crowded))
    last = [("/memories?page=2500", "Page 2500 of")]
    yield from _pages(machine, crowded, {"page 2,500 of 100,000 memories": last})


def _pages(machine: Machine, cwd: Path, pages: dict[str, list[tuple[str, str]]]) -> list[Row]:
    """Each page has addresses to take in turn, with what the answer must hold."""

    def fetch(visits: list[tuple[str, str]], run: int) -> float:
        path, wanted = visits[run % len(visits)]
        start = time.perf_counter()
        with client.open(origin + path) as response:
            html = response.read().decode()
        seconds = time.perf_counter() - start
        expect(wanted in html, f"{path} lacks {wanted!r}")
        return seconds

    with _running(machine, cwd) as (client, origin):
        return [
            timed(f"Dashboard: {name}", machine.against_bare_python(partial(fetch, visits)), 8)
            for name, visits in pages.items()
        ]


@contextmanager
def _running(machine: Machine, cwd: Path) -> Iterator[tuple[OpenerDirector, str]]:
    argv = [machine.programs / "hippo", "dashboard", "--no-open"]
    with subprocess.Popen(
        argv, cwd=cwd, env=machine.env, stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            link = next((line.strip() for line in server.stdout if "token=" in line), "")
            expect(link, "the dashboard printed no link")
            client = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            client.open(link.replace("/?", "/theme.css?")).close()
            yield client, link.partition("/?")[0]
        finally:
            server.terminate()
