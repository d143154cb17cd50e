"""How checking a pack, and a dream's own work, scale."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from corpus import write_notes
from harness import REPOSITORY, Machine, compare, expect
from rows import Row, timed

_PACKS = 20


def packs(machine: Machine) -> Iterator[Row]:
    def check(_: int) -> float:
        return machine.hippo("packs", "check", str(REPOSITORY / "packs/decision-log")).seconds

    yield timed("`packs check`", machine.against_bare_python(check), 20)
    # A home without history, so that only the notes differ.
    empty = machine.root / "no-history"
    empty.mkdir()
    dreamer = Machine(machine.root / "dreamer", machine.programs, empty)
    dreamer.hippo("config", "set", "model_command", json.dumps([shutil.which("echo"), "[]"]))
    dreamer.hippo("config", "set", "max_model_calls", "1000")
    dreamer.hippo("config", "set", "max_model_tokens", str(10**9))
    small, large = (_workspace(dreamer, notes) for notes in (50, 5000))
    timing = compare(lambda _: _dream(dreamer, large), lambda: _dream(dreamer, small), runs=5)
    yield timed(f"Dream over 3 of 5,000 notes, {_PACKS} packs", timing, 1.3, "3 of 50 notes")


def _workspace(machine: Machine, notes: int) -> Path:
    root = machine.root / f"notes-{notes}"
    write_notes(root / "notes", notes)
    machine.hippo("init", cwd=root)
    for number in range(_PACKS):
        machine.hippo("packs", "new", f"pack-{number}", cwd=root / ".hippo/packs")
    for number in range(3):
        (root / f"notes/Conventions {number}.md").write_text("# Conventions\n\n- Use cents.\n")
    handoff = "See [[Conventions 0]], [[Conventions 1]] and [[Conventions 2]]."
    machine.hippo("session", "end", "--session", "s", "--handoff", "-", stdin=handoff, cwd=root)
    return root


def _dream(machine: Machine, workspace: Path) -> float:
    seconds, output = machine.hippo("dream", "--dry-run", "--json", cwd=workspace)
    expect(json.loads(output)["calls"] >= 3 * _PACKS, f"the packs did not all run: {output}")
    return seconds
