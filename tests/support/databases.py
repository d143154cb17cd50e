"""Agents' SQLite stores, built from dumps of what the real programs wrote."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from hippo_core.sources import Transcript

DUMPS = Path(__file__).parents[1] / "agents/dumps"


class Store:
    """Each statement opens and closes the database, as an agent that has exited leaves it."""

    def __init__(self, path, dump):
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        self.run(f"PRAGMA journal_mode = WAL; BEGIN; {(DUMPS / dump).read_text('utf-8')} COMMIT")

    def connect(self):
        db = sqlite3.connect(self.path, isolation_level=None)
        db.execute("PRAGMA synchronous = OFF")
        return closing(db)

    def run(self, script):
        with self.connect() as db:
            db.executescript(script)

    def put(self, table, *values):
        row = [json.dumps(value) if isinstance(value, dict) else value for value in values]
        with self.connect() as db:
            db.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)

    def read(self, source, session, after=None):
        cursor = json.loads(json.dumps(after.cursor)) if after else None
        return source.read(Transcript(self.path, "", part=session), cursor)

    def files(self):
        """Sizes and times, as opening a file here would release this process's locks on it."""
        found = {file.name: file.stat() for file in self.path.parent.iterdir()}
        return {name: (status.st_size, status.st_mtime_ns) for name, status in found.items()}


def said(chunk):
    return [(entry.origin, entry.text) for entry in chunk.entries]


def stored_turns(machine, session):
    from hippo_core.app import Hippo

    return list(Hippo().index.turns(session))


def doctor_on_transcripts(machine):
    rows = machine.hippo("doctor", code=None).stdout.split("\n")
    return " ".join(" ".join(rows).split("transcripts", 1)[1].split(" hooks ")[0].split())
