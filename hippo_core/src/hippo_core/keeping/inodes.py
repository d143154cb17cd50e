"""What a folder keeps when it is renamed."""

import os
import sys
from contextlib import suppress

_AT_FDCWD, _STATX_BTIME, _STATX_BYTES = -100, 0x800, 256
_MASK, _BIRTH = slice(0, 4), slice(80, 92)


def inode_of(path: str, *, surely: bool = False) -> str | None:
    """With the time of birth, since a deleted folder's number is reused. `surely` insists on it."""
    with suppress(OSError):
        status = os.stat(path)
        born = getattr(status, "st_birthtime", None) or _birth_on_linux(path)
        return f"{status.st_ino} {born or status.st_dev}" if born or not surely else None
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
