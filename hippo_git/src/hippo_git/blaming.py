"""Follows one line back to the commit that wrote it, past those that only laid it out anew."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from hippo_core.work import lines_of
from hippo_git.landing.changes import unquoted
from hippo_git.landing.program import Git, GitError

_MOST_REFORMATTINGS = 20
_DISTINCTIVE_LENGTH = 20
# The repository's settings could name a file of commits to skip.
_BLAME = ("blame", "--porcelain", "--no-textconv", "--no-ignore-revs-file", "-w")


class Origin(NamedTuple):
    commit: str
    text: str
    line: int


def origins(git: Git, commit: str, path: str, line: int) -> Iterator[Origin]:
    """Each commit that changed the line, newest first, down to the one that wrote it."""
    for _ in range(_MOST_REFORMATTINGS):
        try:
            heading, *rows = git.lines(*_BLAME, f"-L{line},{line}", commit, "--", path)
        except GitError:
            return
        facts = dict(
            row.split(" ", 1) for row in rows if row.startswith(("filename ", "previous "))
        )
        commit, number, *_ = heading.split(" ")
        text = text_at(git, commit, unquoted(facts["filename"].encode()))
        yield Origin(commit, text, int(number))
        if "previous" not in facts:
            return
        commit, _, name = facts["previous"].partition(" ")
        path = unquoted(name.encode())
        if not (earlier := same_line(text, int(number), text_at(git, commit, path))):
            return
        line = earlier


def text_at(git: Git, commit: str, path: str) -> str:
    """Empty if the commit has no such file."""
    with suppress(GitError):
        data = b"\n".join(git.pieces(("cat-file", "blob", f"{commit}:{path}"), b"\n"))
        return data.decode("utf-8-sig", "replace")
    return ""


def same_line(text: str, line: int, other: str) -> int | None:
    """The number of the line in another version of the text, if only its layout differs."""
    ours, theirs = (lines_of(each.encode(errors="replace")) for each in (text, other))
    if not other or line > len(ours):
        return None
    row = line - 1
    # One that stands once in each is the same, wherever it has moved. Blame's own search for
    # moves also takes a new line for a copy of a common one.
    is_telling = len(ours[row]) >= _DISTINCTIVE_LENGTH
    if is_telling and ours.count(ours[row]) == theirs.count(ours[row]) == 1:
        return theirs.index(ours[row]) + 1
    opcodes = SequenceMatcher(None, ours, theirs).get_opcodes() if ours != theirs else ()
    for action, first, last, start, stop in opcodes:
        if first <= row < last:
            if action == "equal":
                return start + row - first + 1
            found = _within(ours[first:last], row - first, theirs[start:stop])
            return None if found is None else start + found + 1
    return line


def _within(ours: list[bytes], row: int, theirs: list[bytes]) -> int | None:
    """The row of a block that was wrapped anew. Other lines of it may have really changed."""
    line, joined = ours[row], b"".join(theirs)
    ends = list(accumulate(map(len, theirs)))
    if joined and b"".join(ours) == joined:
        at = len(b"".join(ours[:row]))
    elif line and line in theirs and ours.count(line) == 1:
        return theirs.index(line)
    else:
        at = joined.find(line) if len(line) >= _DISTINCTIVE_LENGTH else -1
        # A line that was only shortened has changed.
        if at < 0 or not {at, at + len(line)} <= {0, *ends}:
            return None
    return min(bisect_right(ends, at), len(theirs) - 1)
