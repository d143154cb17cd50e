"""A sample of the lines that a session wrote. Whether they are still there tells if it holds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hippo_core.work import Edit, lines_of

_SHORTEST, _LONGEST = 20, 160
_FILES, _LINES = 6, 30


class Changes(NamedTuple):
    """Lines by path, as `lines_of` gives them."""

    written: dict[str, list[str]]
    removed: dict[str, set[str]]
    """Not those that it only moved."""


def changes_in(edits: Iterable[Edit]) -> Changes:
    added: dict[str, dict[str, None]] = defaultdict(dict)
    removed: dict[str, set[str]] = defaultdict(set)
    for edit in edits:
        if edit.moved_from:
            added[edit.path] = added.pop(edit.moved_from, {})
        if edit.whole or edit.deleted:
            added[edit.path] = {}
        old, new = set(_telling(edit.old)), dict.fromkeys(_telling(edit.new))
        for line in old - new.keys():
            added[edit.path].pop(line, None)
            removed[edit.path].add(line)
        added[edit.path].update((line, None) for line in new if line not in old)
    every = set().union(*added.values())
    return Changes(
        {path: list(lines) for path, lines in added.items() if lines},
        {path: lines - every for path, lines in removed.items()},
    )


def sample(changes: Changes) -> Iterator[tuple[str, str]]:
    """Spread evenly over the files that it wrote most in."""
    most = sorted(changes.written.items(), key=lambda file: -len(file[1]))[:_FILES]
    every = [(path, line) for path, lines in most for line in lines]
    yield from every[:: len(every) // _LINES + 1]


def _telling(text: str) -> Iterator[str]:
    lines = (line.decode(errors="replace") for line in lines_of(text.encode(errors="replace")))
    return (line[:_LONGEST] for line in lines if len(line) >= _SHORTEST and "[redacted" not in line)
