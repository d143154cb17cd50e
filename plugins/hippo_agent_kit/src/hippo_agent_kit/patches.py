"""For an editing tool whose arguments do not say what it wrote in a form that hippo reads."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attrs import evolve

from hippo_agent_kit.calls import absolute_paths
from hippo_core.sources import Entry

_ELISION = re.compile(r"\W{0,80}\.\.\. ?existing code ?\.\.\.")


class Change(NamedTuple):
    """A part of a file, or all of it, before and after."""

    path: str
    old: str = ""
    new: str = ""
    deleted: bool = False


def with_patch(call: Entry, changes: Iterable[Change], reason: str = "") -> Entry:
    """The call, with the changed lines as its text, so that hippo can tell whether they landed."""
    changes = [change for change in changes if change.path]
    if not changes:
        return call
    patch = (line for change in changes for line in _section(change))
    text = "\n".join([reason, "*** Begin Patch", *patch, "*** End Patch"]).lstrip()
    return evolve(call, text=text, edits=absolute_paths((c.path for c in changes), call.cwd))


def sketched(code: str) -> str:
    """Without the comments that stand for the lines which a model left out."""
    return "".join(line for line in code.splitlines(keepends=True) if not _ELISION.match(line))


def _section(change: Change) -> Iterator[str]:
    yield f"*** {'Delete' if change.deleted else 'Update'} File: {change.path}"
    old, new = change.old.splitlines(), change.new.splitlines()
    yield from (f"-{line}" for line in _without(old, new))
    yield from (f"+{line}" for line in _without(new, old))


def _without(lines: list[str], others: list[str]) -> Iterator[str]:
    """Unlike difflib, this takes linear time on any file. A moved line counts as unchanged."""
    left = Counter(others)
    for line in lines:
        left[line] -= 1
        if left[line] < 0:
            yield line
