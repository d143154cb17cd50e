"""Follows links for as long as they stay inside a folder, so that one file has one path."""

import os
import posixpath
import stat
from pathlib import Path

_MOST_LINKS = 16
_LINK_BYTES = 255


def real_path(root: Path, path: str) -> str | None:
    """The path from `root` with no link in it. None if a link leads out of `root`, or in a circle.

    Where git cannot make links, it writes each one's target into a file. Those count too.
    """
    done: list[str] = []
    ahead, links = path.split("/"), 0
    while ahead:
        name = ahead.pop(0)
        if name == "..":
            if not done:
                return None
            done.pop()
        elif name not in ("", "."):
            target = _target("/".join((str(root), *done, name)))
            if target is None:
                done.append(name)
                continue
            links += 1
            if os.path.isabs(target):
                done, target = [], os.path.relpath(target, root)
            if links > _MOST_LINKS:
                return None
            ahead[:0] = target.replace(os.sep, "/").split("/")
    return "/".join(done) or "."


def _target(file: str) -> str | None:
    try:
        status = os.lstat(file)
        if stat.S_ISLNK(status.st_mode):
            return os.readlink(file)
        if not (stat.S_ISREG(status.st_mode) and 0 < status.st_size <= _LINK_BYTES):
            return None
        text = Path(file).read_text(encoding="utf-8-sig").strip()
    except (OSError, ValueError):
        return None
    named = os.path.join(os.path.dirname(file), text)
    # A page that says no more than "docs" is no link to that folder.
    is_alike = os.path.isfile(named) or not posixpath.splitext(file)[1]
    return text if text and "\n" not in text and is_alike and os.path.lexists(named) else None
