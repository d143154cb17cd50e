"""The files of a working copy that git tracks, or would."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from hippo_git.clone import find_clone
from hippo_git.landing.program import Git, GitError


def files_in(folder: Path) -> list[str] | None:
    """None where git cannot tell, or ignores the whole folder."""
    clone, program = find_clone(folder), shutil.which("git")
    if not (clone and program):
        return None
    git, found = Git(os.path.abspath(program), clone.own), set[str]()
    # It runs with no index, so every file that no rule ignores is among the "others".
    listings = (("ls-files", "--others", "--exclude-standard"), ("ls-tree", "-r", "--name-only"))
    for listing, tree in zip(listings, ((), ("HEAD",)), strict=True):
        arguments = ["--literal-pathspecs", *listing, "-z", *tree, "--", clone.prefix or "."]
        with suppress(GitError):  # Before the first commit there is no HEAD.
            found.update(map(os.fsdecode, git.pieces(arguments, b"\0", work_tree=clone.top)))
    return [path.removeprefix(clone.prefix) for path in sorted(found) if path] or None
