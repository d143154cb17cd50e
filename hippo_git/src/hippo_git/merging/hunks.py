"""Git's merge of three texts, taken apart."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple


class Conflict(NamedTuple):
    """Each version's lines, with their line ends."""

    ours: list[str]
    base: list[str]
    theirs: list[str]


def split_lines(text: str) -> list[str]:
    """As git does, which is at LF alone. The text ends in one."""
    return [f"{line}\n" for line in text.split("\n")[:-1]]


def merge_lines(base: str, ours: str, theirs: str) -> list[str | Conflict]:
    """The lines that merged, and the conflicts between them. Each text ends in a line end."""
    # Markers that are longer than any line cannot be confused with those that a note quotes.
    size = max(len(line) for text in (base, ours, theirs) for line in text.split("\n")) + 7
    with TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in Conflict._fields]
        for file, text in zip(files, (ours, base, theirs), strict=True):
            file.write_bytes(text.encode(errors="surrogateescape"))
        options = ["-p", "--diff3", f"--marker-size={size}"]
        done = subprocess.run(["git", "merge-file", *options, *files], capture_output=True)
    if not 0 <= done.returncode < 128:  # Up to there, it counts the conflicts.
        return [Conflict(split_lines(ours), split_lines(base), split_lines(theirs))]
    parts: list[str | Conflict] = []
    sides: list[list[str]] = []
    for line in split_lines(done.stdout.decode(errors="surrogateescape")):
        if len(line) <= size:
            (sides[-1] if sides else parts).append(line)
        elif line.startswith(">"):
            parts.append(Conflict(*sides))
            sides = []
        else:
            sides.append([])
    return parts
