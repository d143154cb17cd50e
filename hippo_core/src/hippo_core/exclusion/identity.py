"""What a folder keeps when it is spelt otherwise or moved."""

import os
import sys
import unicodedata
import zlib
from contextlib import suppress
from pathlib import Path

_NAMES_KEPT = 50
_AT_FDCWD, _STATX_BTIME, _STATX_BYTES = -100, 0x800, 256
_MASK, _BIRTH = slice(0, 4), slice(80, 92)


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


def inode_of(path: str) -> str | None:
    """Survives a rename. It has the time of birth, since a deleted folder's number is reused."""
    with suppress(OSError):
        status = os.stat(path)
        born = getattr(status, "st_birthtime", None) or _birth_on_linux(path)
        return f"{status.st_ino} {born or status.st_dev}"
    return None


def _birth_on_linux(path: str) -> str | None:
    import ctypes

    # Python has no binding for statx(2).
    statx = getattr(ctypes.CDLL(None), "statx", None) if sys.platform == "linux" else None
    answer = ctypes.create_string_buffer(_STATX_BYTES)
    if statx is None or statx(_AT_FDCWD, os.fsencode(path), 0, _STATX_BTIME, answer):
        return None
    is_known = int.from_bytes(answer.raw[_MASK], sys.byteorder) & _STATX_BTIME
    return answer.raw[_BIRTH].hex() if is_known else None


def contents_of(path: str) -> set[int]:
    """Survives a move to another disk or machine. Hidden names are alike in too many folders."""
    names = (folded(name) for name in _names(path) if not name.startswith("."))
    return set(sorted(zlib.crc32(os.fsencode(name)) for name in names)[:_NAMES_KEPT])


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
