"""A scratch `$MEM_HOME`, and the real `mem` command."""

import json

from support.machine import BIN


class MemoryRoot:
    def __init__(self, machine):
        self.machine, self.root = machine, machine.root / "memory"
        machine.env["MEM_HOME"] = str(self.root)

    def __call__(self, *args, **options):
        result = self.machine.run(BIN / "mem", *args, **options)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    def write(self, path, content):
        return self.machine.write(self.root / path, content)

    def read(self, path):
        return self.machine.read(self.root / path)

    def note(self, name, description="About it", body="", pack=None):
        keys = f"description: {description}\n" + (f"metadata:\n  pack: {pack}\n" if pack else "")
        return self.write(f"notes/{name}.md", f"---\n{keys}---\n{body}\n")

    def configure(self, **keys):
        self.write(".memorypack/packs.json", json.dumps(keys))

    def rows(self):
        """catalog.tsv by name, in its order."""
        header, *rows = (line.split("\t") for line in self.read("catalog.tsv").splitlines())
        assert header == ["pack", "date", "type", "name", "title", "bytes", "gist"]
        return {row[3]: dict(zip(header, row, strict=True)) for row in rows}

    def generated(self):
        files = [file for file in self.root.rglob("*") if file.is_file()]
        return {
            file: file.read_bytes() for file in files if self.root / "notes" not in file.parents
        }
