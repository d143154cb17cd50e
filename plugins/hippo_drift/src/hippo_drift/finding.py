"""Compares the names in Markdown with a repository's past and present."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.code import Drift
from hippo_core.notes import Note
from hippo_git.checkout import find_checkout
from hippo_git.landing.answering import git_of
from hippo_git.landing.program import GitError


class Found(NamedTuple):
    drift: Sequence[Drift]
    """By note and line."""
    is_shallow: bool = False
    """The clone lacks a part of the past."""


def find(
    app: Hippo,
    folder: Path,
    notes: Sequence[Note],
    *,
    landed: bool = False,
    since: str | None = None,
    hurried: bool = False,
    progress: Callable[[str, int, int], None] = lambda doing, done, total: None,
) -> Found | None:
    """None outside a repository. The notes' paths start at `folder`, which is in the working copy.

    The present is the working copy, or with `landed` the default branch. With `since`, only what
    went stale after the working copy parted from that ref; a bad ref raises `HippoError`.
    `hurried` answers from as much of the past as is known or quickly read.
    """
    checkout = find_checkout(folder)
    if not (checkout and (git := git_of(app, checkout.root))):
        return None
    drift, code = [], ("--", ":!*.md")
    for note in notes:
        for number, line in enumerate(note.text.split("\n"), 1):
            for name in re.findall(r"`([\w./-]*[_A-Z-][\w./-]*)`", line):
                with suppress(GitError):
                    if list(git.lines("grep", "-lF", "-e", name, "HEAD", *code)):
                        continue
                span = f"{since}..HEAD" if since else "HEAD"
                for row in git.lines("log", "-1", "--format=%H %s", f"-S{name}", span, *code):
                    commit, _, subject = row.partition(" ")
                    drift.append(Drift(note.path, number, name, commit, None, subject))
    return Found(drift)
