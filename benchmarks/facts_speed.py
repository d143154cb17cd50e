"""How long `get` takes in a large vault."""

from collections.abc import Iterator

from harness import Machine, expect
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


def facts(machine: Machine) -> Iterator[Row]:
    workspace = machine.root / "vault"
    (items := workspace / "notes/items").mkdir(parents=True)
    machine.hippo("init", cwd=workspace)
    machine.hippo("facts", "init", cwd=workspace)
    for number in range(_ENTITIES):
        (items / f"server-{number}.md").write_text(_NOTE.format(number=number))

    def get(prefix: str, run: int) -> float:
        number = 1000 + run * 137
        seconds, output = machine.hippo("get", f"{prefix}{number}", cwd=workspace)
        expect(f"rack: r{number} " in output, f"get missed the fact: {output}")
        return seconds

    timing = machine.against_bare_python(lambda run: get("server-", run))
    yield timed(f"`get`, {_ENTITIES:,} entities", timing, 15)
    timing = machine.against_bare_python(lambda run: get("box", run))
    yield timed(f"`get` by alias, {_ENTITIES:,} entities", timing, 15)
