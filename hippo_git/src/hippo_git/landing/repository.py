"""Small questions to a repository."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hippo_git.landing.program import Git, GitError


class Logged(NamedTuple):
    id: str
    time: int
    """When it was committed, which a rebase renews."""
    authored: int
    is_merge: bool
    message: str


def log(git: Git, *arguments: str, given: Iterable[str] = ()) -> Iterator[Logged]:
    form = "--format=%H %ct %at %P%n%B%x00"
    for piece in git.pieces(["rev-list", form, *arguments, "--stdin"], b"\0\n", given):
        if piece:
            _, facts, message = piece.decode(errors="replace").split("\n", 2)
            id, time, authored, *parents = facts.split(" ")
            yield Logged(id, int(time or 0), int(authored or 0), len(parents) > 1, message)


def full_ids(git: Git, ids: Iterable[str]) -> dict[str, str]:
    """Of those that are commits here."""
    asked = [id for id in set(ids) if re.fullmatch(r"[0-9a-f]{7,64}", id)]
    found: dict[str, str] = {}
    # A partial clone fails on a whole id that it lacks, but not on the start of one.
    given = [f"{id[:32]}^{{commit}}" for id in asked]
    with suppress(GitError):
        answers = git.lines("cat-file", "--batch-check", given=given) if asked else ()
        for id, answer in zip(asked, answers, strict=False):
            if answer.split(" ")[1] == "commit":
                found[id] = answer.split(" ")[0]
    return found


def ignored(git: Git, work_tree: Path | None, paths: Collection[str]) -> set[str]:
    found: set[str] = set()
    arguments = ["check-ignore", "--no-index", "-z", "--stdin"]
    given = (f"./{path}" for path in paths)  # A leading colon would have a meaning.
    with suppress(GitError):  # Its status is 1 if none is.
        if work_tree and paths:
            for path in git.pieces(arguments, b"\0", given, end="\0", work_tree=work_tree):
                found.add(path.decode(errors="replace")[2:])
    return found
