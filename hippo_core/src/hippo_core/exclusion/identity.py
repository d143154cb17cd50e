"""What a folder keeps when it is spelt otherwise or moved to another disk."""

import os
import unicodedata
import zlib
from pathlib import Path

_NAMES_KEPT = 50


def folded(path: str) -> str:
    """Equal for spellings that a Mac takes for the same path."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", path).casefold())


def expanded(entry: str) -> str:
    """A setting is read from any folder, so a relative path starts at the home folder."""
    return os.path.normpath(Path.home() / os.path.expanduser(entry))


def spelt_on_disk(path: str) -> list[str]:
    """What is there under this path, in any letter case or Unicode form."""
    root, *parts = Path(path).parts
    found = [root]
    for part in parts:
        found = [os.path.join(above, name) for above in found for name in _spellings(above, part)]
    return found


def _spellings(folder: str, name: str) -> list[str]:
    if os.path.exists(os.path.join(folder, name)):
        return [name]
    return [other for other in _names(folder) if folded(other) == folded(name)]


def contents_of(path: str) -> set[int]:
    """Survives a move to another disk or machine. Hidden names are alike in too many folders."""
    names = (folded(name) for name in _names(path) if not name.startswith("."))
    return set(sorted(zlib.crc32(os.fsencode(name)) for name in names)[:_NAMES_KEPT])


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
