"""How long `get` and `sleep` take in a large vault."""

from collections.abc import Iterator
from pathlib import Path

from harness import Machine, compare, expect
from rows import Row, timed

_ENTITIES = 10_000
_NOTE = """\
---
type: item
title: Server {number}
aliases: [box{number}]
facts:
  rack: {{value: "r{number}", status: canon, by: ops, at: "2026-03-14T09:00:00Z", src: [ep-1]}}
  system: Debian
---
Bought second-hand.
"""


def _vault(machine: Machine, size: int) -> Path:
    workspace = machine.root / f"vault-{size}"
    (items := workspace / "notes/items").mkdir(parents=True)
    machine.hippo("init", cwd=workspace)
    machine.hippo("facts", "init", cwd=workspace)
    for number in range(size):
        (items / f"server-{number}.md").write_text(_NOTE.format(number=number))
    return workspace


def _sleep(machine: Machine, workspace: Path, run: int) -> float:
    """Ten episodes, of which five make a new entity."""
    (inbox := workspace / "notes/inbox/ops").mkdir(exist_ok=True)
    for number in range(10):
        about = f"server-{number}" if number % 2 else f"Switch {run} {number}"
        text = f"---\nabout: {about}\nfacts: {{ports: {run}}}\n---\n"
        (inbox / f"{run}-{number}.md").write_text(text)
    seconds, output = machine.hippo("sleep", "--offline", cwd=workspace)
    expect("10 filed" in output, f"sleep left episodes: {output}")
    return seconds


def facts(machine: Machine) -> Iterator[Row]:
    workspace = _vault(machine, _ENTITIES)

    def get(prefix: str, run: int) -> float:
        number = 1000 + run * 137
        seconds, output = machine.hippo("get", f"{prefix}{number}", cwd=workspace)
        expect(f"rack: r{number} " in output, f"get missed the fact: {output}")
        return seconds

    timing = machine.against_bare_python(lambda run: get("server-", run))
    yield timed(f"`get`, {_ENTITIES:,} entities", timing, 15)
    timing = machine.against_bare_python(lambda run: get("box", run))
    yield timed(f"`get` by alias, {_ENTITIES:,} entities", timing, 15)

    small = _vault(machine, 100)
    for each in (workspace, small):
        machine.hippo("sleep", cwd=each)
    runs = iter(range(5))
    timing = compare(
        lambda run: _sleep(machine, workspace, run), lambda: _sleep(machine, small, next(runs)), 5
    )
    yield timed(f"`sleep`, 10 episodes, {_ENTITIES:,} entities", timing, 2, "100 entities")
