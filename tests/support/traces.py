"""Looks for a word in all that hippo wrote."""

import sqlite3
from contextlib import closing

from hippo_local.archive import unpack

WORD = "Quillfeather"


def traces(machine, word=WORD):
    """The files that hold it, apart from agents' transcripts and git's own."""
    needle, found = word.lower().encode(), []
    for file in sorted(machine.root.rglob("*")):
        path = file.relative_to(machine.root).as_posix()
        if file.is_file() and not path.startswith(("home/.claude", "bin/", "system/")):
            data = file.read_bytes() + (_turns(file) if file.name == "archive.sqlite" else b"")
            if needle in data.lower() and "/.git/" not in path and file.suffix != ".zip":
                found.append(path)
    return found


def _turns(archive):
    """Long ones are compressed."""
    with closing(sqlite3.connect(archive)) as database:
        return "".join(
            unpack(text) for (text,) in database.execute("SELECT text FROM turns")
        ).encode()
