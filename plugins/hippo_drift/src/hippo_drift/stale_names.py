"""Findings as people are shown them: redacted, and each name once with all its places."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from hippo_core.code import Drift
from hippo_core.redaction import redact
from hippo_core.text import count, one_line

SHALLOW = (
    "this clone is shallow or partial, so older removals are missed; run `git fetch --unshallow` "
    "or clone it in full, as `fetch-depth: 0` does in actions/checkout"
)
SLOW = "this repository takes long to read; run `hippo drift`"
_SUBJECT_CHARACTERS = 100


class StaleName(NamedTuple):
    first: Drift
    lines: Mapping[str, Sequence[int]]
    """By path."""


def redacted(drift: Iterable[Drift]) -> list[Drift]:
    safe = cache(redact)
    return [
        found._replace(
            path=safe(found.path),
            name=safe(found.name),
            now=found.now and safe(found.now),
            subject=safe(found.subject),
            file=safe(found.file),
        )
        for found in drift
    ]


def by_name(drift: Iterable[Drift]) -> list[StaleName]:
    """In the order of their first mention."""
    names: dict[object, tuple[Drift, dict[str, list[int]]]] = {}
    for found in redacted(drift):
        key = found.name, found.commit, found.now
        names.setdefault(key, (found, defaultdict(list)))[1][found.path].append(found.line)
    return [StaleName(first, dict(lines)) for first, lines in names.values()]


def fate(found: Drift) -> str:
    """What happened to the name, as a phrase."""
    if found.kind == "link" and not (found.commit or found.now):
        return "links to nothing"
    verb = "removed" if not found.now else "renamed" if found.kind == "name" else "moved"
    if found.commit is None:
        return f"{verb} by a change that is not committed yet"
    subject = one_line(found.subject, _SUBJECT_CHARACTERS)
    return f"{verb} in {found.commit[:7]}" + (f' "{subject}"' if subject else "")


def tally(drift: Sequence[Drift]) -> str:
    names, lines = len({d.name for d in drift}), len({(d.path, d.line) for d in drift})
    files = count(len({found.path for found in drift}), "file")
    return f"{count(names, 'stale name')} on {count(lines, 'line')} of {files}"
