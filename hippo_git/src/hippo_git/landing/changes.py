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
_MAX_PATHS = 500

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


def changes_of(git: Git, commits: Sequence[str], paths: Sequence[str] = ()) -> Iterator[Change]:
    """At least those to `paths`, if any are given.

    A change may come twice if the clone lacks objects, since git stops at the first of them.
    """
    is_narrow = len(paths) <= _MAX_PATHS and all(map(str.isascii, paths))  # Ours are in NFC.
    only = [f":(top,literal){path}" for path in paths if is_narrow]
    return _of_each(git, commits, ("--", *only))


def losses_of(git: Git, commits: Sequence[str], without: Sequence[str]) -> Iterator[Change]:
    """At least the changes to files that were there before, and match none of these patterns."""
    others = (f":(top,exclude){pattern}" for pattern in without)
    return _of_each(git, commits, ("--diff-filter=MD", "--", *others))


def _of_each(git: Git, commits: Sequence[str], selection: Sequence[str]) -> Iterator[Change]:
    reached = None
    try:
        for change in _patches(git, (*_EACH_COMMIT, *selection), commits):
            reached = change.commit
            yield change
    except GitError:
        yield from _around_gaps(git, commits[commits.index(reached) if reached else 0 :])


def versions_of(git: Git, commits: Sequence[str]) -> Iterator[tuple[str, str, str, str]]:
    """Each changed file: the commit, the path, and its ids before and after, empty for no file.

    Of a merge, only the files that are like no parent's. Raises `GitError` if a tree is missing.
    """
    commit = ""
    for line in git.lines(*_FILES, "-c", "--raw", "--no-abbrev", "--stdin", given=commits):
        facts, _, path = line.partition("\t")
        if path:
            fields = facts.split(" ")
            ids = (fields[len(fields) // 2], fields[-2])
            before, after = (id if id.strip("0") else "" for id in ids)
            yield commit, unquoted(path.encode()), before, after
        else:
            commit = facts


def content_of(git: Git, commit: str) -> Iterator[Change]:
    """All its files, as if it had added them. Raises `GitError` if one is missing."""
    (nothing,) = git.lines("hash-object", "-t", "tree", "--stdin")
    return (change._replace(commit=commit) for change in _patches(git, (nothing, commit), ()))


def _around_gaps(git: Git, commits: Sequence[str]) -> Iterator[Change]:
    unread = set(commits)
    with suppress(GitError):  # A clone may lack trees too.
        listed = list(_listed(git, commits))
        gaps = [change for change, is_missing in listed if is_missing]
        damaged, paths = {gap.commit for gap in gaps}, {gap.path for gap in gaps}
        yield from _patches(git, _EACH_COMMIT, [id for id in commits if id not in damaged])
        unread = damaged
        is_hopeless = len(paths) > _MAX_PATHS
        if not is_hopeless:
            others = ("--", *(f":(top,literal,exclude){path}" for path in paths))
            yield from _patches(git, (*_EACH_COMMIT, *others), sorted(damaged))
        for change, _ in listed:
            if change.commit in damaged and (is_hopeless or change.path in paths):
                yield change
        unread = set()
    yield from (Change(commit, ANY_FILE) for commit in unread)


def _listed(git: Git, commits: Sequence[str]) -> Iterator[tuple[Change, bool]]:
    """Each change without its text, and whether the file before or after it is missing."""
    listing = ("rev-list", "--objects", "--no-walk", "--missing=print", "--stdin")
    with_parents = [*commits, *(f"{commit}^@" for commit in commits)]
    missing = {line[1:] for line in git.lines(*listing, given=with_parents) if line[0] == "?"}
    commit = ""
    for line in git.lines(*_FILES, "--raw", "--no-abbrev", "--stdin", given=commits):
        facts, _, path = line.partition("\t")
        if path:
            yield Change(commit, unquoted(path.encode())), not missing.isdisjoint(facts.split())
        else:
            commit = facts


def _patches(git: Git, arguments: Sequence[str], commits: Sequence[str]) -> Iterator[Change]:
    commit = ""
    for piece in git.pieces((*_FILES, *_PATCH, *arguments), _HEADING, commits):
        head, _, hunks = piece.removeprefix(_HEADING[1:]).partition(b"\n@@")
        names = head.partition(b"\n")[0]
        if b" " not in names:
            commit = names.decode()
            continue
        # With no renames, the heading has the same name twice.
        path = unquoted(names[len(names) // 2 + 1 :])[2:]
        added = None if b"\nBinary files " in head else b"\n".join(_ADDED.findall(hunks))
        removed = b"\n".join(_REMOVED.findall(hunks))
        yield Change(commit, path, added, removed, b"\nnew file" in head, b"\ndeleted file" in head)


def unquoted(name: bytes) -> str:
    if name.startswith(b'"'):
        name = codecs.escape_decode(name[1:-1])[0]
    return normalize("NFC", name.decode(errors="replace"))
