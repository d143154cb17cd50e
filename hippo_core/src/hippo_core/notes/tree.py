"""Looks through a project's own folders, hidden ones included."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from hippo_core.lazy import regex
from hippo_core.real_paths import real_path

OTHERS_FOLDER = regex(
    r"\.(?:git|hg|svn|jj|hippo|tox|nox|cache|yarn|next|nuxt|gradle|terraform|\w+_cache)"
    r"|\.?venv|__pycache__|node_modules|bower_components|site-packages|pods|carthage"
    r"|_?vendor(?:ed)?|(?:third|3rd)[-_]?party",
    re.I,
)
"""The name of one that holds a tool's files or somebody else's."""
_SIGNS_OF_OTHERS = (".git", "pyvenv.cfg", "CACHEDIR.TAG")


def files_below(root: Path) -> Iterator[str]:
    """Links too, but nothing of other checkouts, installed packages and caches."""
    pending = [""]
    while pending:
        prefix = pending.pop()
        try:
            entries = list(os.scandir(f"{root}/{prefix}"))
        except OSError:
            continue
        if prefix and any(entry.name in _SIGNS_OF_OTHERS for entry in entries):
            continue
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                yield prefix + entry.name
            elif not OTHERS_FOLDER.fullmatch(entry.name):
                pending.append(f"{prefix}{entry.name}/")


def in_linked_folders(
    root: Path, files: Sequence[str], matters: Callable[[str], object]
) -> Iterator[str]:
    """The other paths that files have by way of a link to a folder, if that link `matters`."""
    for link in files:
        if "." not in link.rpartition("/")[2][1:] and matters(link):
            folder = real_path(root, link)
            if folder and folder != link:
                yield from (link + f[len(folder) :] for f in files if f.startswith(f"{folder}/"))
