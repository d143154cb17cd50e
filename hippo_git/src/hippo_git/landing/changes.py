"""Reads what commits did to each file."""

import codecs
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple
from unicodedata import normalize

from hippo_git.landing.program import Git, GitError

_FILES = ("diff-tree", "-r", "--root", "--no-renames", "--no-ext-diff", "--no-textconv")
_PATCH = ("-p", "-U0", "--no-color", "--ignore-submodules", "--src-prefix=a/", "--dst-prefix=b/")
# No line of a file can look like this, since each has a sign before it.
_HEADING = b"\ndiff --git "
_EACH_COMMIT = ("--stdin", "--always", "--format=diff --git %H")
_ADDED, _REMOVED = re.compile(rb"\n\+(.*)"), re.compile(rb"\n-(.*)")
_MAX_LEFT_OUT = 500

ANY_FILE = ""
"""The path of a change about which nothing can be read."""


class Change(NamedTuple):
    commit: str
    path: str
    added: bytes | None = None
    """None if the file is binary, too large or missing from this clone."""
    removed: bytes = b""
    created: bool = False
    deleted: bool = False


def changes_of(git: Git, commits: Sequence[str]) -> Iterator[Change]:
    """A change may come twice if the clone lacks objects, since git stops at the first of them."""
    reached = None
    try:
        for change in _patches(git, _EACH_COMMIT, commits):
            reached = change.commit
            yield change
    except GitError:
        yield from _around_gaps(git, commits[commits.index(reached) if reached else 0 :])


def content_of(git: Git, commit: str) -> Iterator[Change]:
    """All its files, as if it had added them. Raises `GitError` if one is missing."""
    (nothing,) = git.lines("hash-object", "-t", "tree", "--stdin")
    return (change._replace(commit=commit) for change in _patches(git, (nothing, commit), ()))


def _around_gaps(git: Git, commits: Sequence[str]) -> Iterator[Change]:
    gaps: list[Change] = []
    unread = set(commits)
    with suppress(GitError):  # A clone may lack trees too.
        gaps = list(_missing(git, commits))
        damaged, paths = {gap.commit for gap in gaps}, {gap.path for gap in gaps}
        yield from _patches(git, _EACH_COMMIT, [id for id in commits if id not in damaged])
        unread = damaged
        if len(paths) <= _MAX_LEFT_OUT:
            others = ("--", *(f":(top,literal,exclude){path}" for path in paths))
            yield from _patches(git, (*_EACH_COMMIT, *others), sorted(damaged))
            unread = set()
    yield from gaps
    yield from (Change(commit, ANY_FILE) for commit in unread)


def _missing(git: Git, commits: Sequence[str]) -> Iterator[Change]:
    listing = ("rev-list", "--objects", "--missing=print", "--stdin")
    missing = {line[1:] for line in git.lines(*listing, given=commits) if line[0] == "?"}
    commit = ""
    for line in git.lines(*_FILES, "--raw", "--no-abbrev", "--stdin", given=commits):
        facts, _, path = line.partition("\t")
        if not path:
            commit = facts
        elif missing.intersection(facts.split(" ")):
            yield Change(commit, _unquoted(path.encode()))


def _patches(git: Git, arguments: Sequence[str], commits: Sequence[str]) -> Iterator[Change]:
    commit = ""
    for piece in git.pieces((*_FILES, *_PATCH, *arguments), _HEADING, commits):
        head, _, hunks = piece.removeprefix(_HEADING[1:]).partition(b"\n@@")
        names = head.partition(b"\n")[0]
        if b" " not in names:
            commit = names.decode()
            continue
        # With no renames, the heading has the same name twice.
        path = _unquoted(names[len(names) // 2 + 1 :])[2:]
        added = None if b"\nBinary files " in head else b"\n".join(_ADDED.findall(hunks))
        removed = b"\n".join(_REMOVED.findall(hunks))
        yield Change(commit, path, added, removed, b"\nnew file" in head, b"\ndeleted file" in head)


def _unquoted(name: bytes) -> str:
    if name.startswith(b'"'):
        name = codecs.escape_decode(name[1:-1])[0]
    return normalize("NFC", name.decode(errors="replace"))
