"""How `mem build` compares with only reading the notes and parsing their front matter."""

import json
import shutil
from collections.abc import Iterator

from corpus import write_notes
from harness import Machine, compare, expect
from rows import Row, timed

_NOTES = 10_000
_READ_AND_PARSE = """
import pathlib, sys, yaml
for path in pathlib.Path(sys.argv[1]).rglob("*.md"):
    text = path.read_text("utf-8")
    if text.startswith("---\\n"):
        yaml.load(text[4:].partition("\\n---\\n")[0], yaml.CSafeLoader)
"""


def catalog(machine: Machine) -> Iterator[Row]:
    root = machine.root / "memory"
    write_notes(root / "notes", _NOTES)
    for number, path in enumerate(sorted(root.rglob("*.md"))):
        # Each gets the front matter of `mem add`, and none pins a pack, so all are scored.
        text = path.read_text("utf-8")
        body = text.partition("\n---\n")[2] if text.startswith("---\n") else text
        description = json.dumps(f"What we learned about {path.stem}, for when it comes up again")
        keys = f"name: note-{number}\ndescription: {description}\nmetadata:\n  type: project"
        path.write_text(f"---\n{keys}\n---\n{body}", "utf-8")
    (root / ".memorypack").mkdir()
    (root / ".memorypack/packs.json").write_text(machine.mem("guide", "packs").output)

    def build(_: int) -> float:
        shutil.rmtree(root / "packs", ignore_errors=True)
        for name in ("MEMORY.md", "catalog.tsv", ".memorypack/state.json"):
            (root / name).unlink(missing_ok=True)
        seconds, output = machine.mem("--root", str(root), "build")
        expect(json.loads(output)["notes"] == _NOTES, f"the build missed notes: {output}")
        return seconds

    def parse() -> float:
        return machine.python("-c", _READ_AND_PARSE, str(root / "notes")).seconds

    against = "reading them and parsing their front matter"
    yield timed(f"`mem build`, {_NOTES:,} notes", compare(build, parse, runs=3), 3, against)
