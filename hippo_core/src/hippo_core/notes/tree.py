"""Looks through a project's own folders, hidden ones included."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hippo_core.real_paths import real_path

OTHERS_FOLDER = re.compile(
    r"\.(?:git|hg|svn|jj|hippo|tox|nox|cache|yarn|next|nuxt|gradle|terraform|\w+_cache)"
    r"|\.?venv|__pycache__|node_modules|bower_components|site-packages|pods|carthage"
    r"|_?vendor(?:ed|s)?|(?:third|3rd)[-_]?party",
    re.I,
)
"""The name of one that holds a tool's files or somebody else's."""


def files_below(root: Path) -> Iterator[str]:
    """All but those of other checkouts. A folder that is linked inside `root` is listed twice."""
    pending = [("", ".", False)]
    while pending:
        prefix, real, is_linked = pending.pop()
        try:
            entries = list(os.scandir(root / real))
        except OSError:
            continue
        if prefix and any(
            entry.name in (".git", "pyvenv.cfg", "CACHEDIR.TAG") for entry in entries
        ):
            continue
        for entry in entries:
            path = prefix + entry.name
            if OTHERS_FOLDER.fullmatch(entry.name):
                continue
            if entry.is_dir(follow_symlinks=False):
                pending.append((f"{path}/", f"{real}/{entry.name}", is_linked))
                continue
            may_lead_on = entry.is_symlink() or (path[0] == "." and "." not in entry.name[1:])
            target = real_path(root, path) if may_lead_on and not is_linked else None
            if target and (root / target).is_dir():
                pending.append((f"{path}/", target, True))
            else:
                yield path
