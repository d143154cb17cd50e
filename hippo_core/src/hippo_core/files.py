"""The one atomic write and the one lock."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hippo_core.errors import BusyError

DRAFTS = ".hippo-*.tmp"
"""What a killed write leaves beside its file."""


def write_atomic(path: Path, data: bytes, *, mode: int = 0o666) -> None:
    """Leave `path` with its old bytes or with `data`, whenever the process dies.

    An existing file keeps its permissions; a new one gets `mode`, less the umask.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(DRAFTS.replace("*", os.urandom(6).hex()))
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as out:
            if path.exists():
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            out.write(data)
            out.flush()
            os.fsync(out.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(path: Path, *, wait: float, busy: str) -> Iterator[None]:
    """Hold an operating-system lock, which a dying process frees.

    Raises `BusyError` with the message `busy` after `wait` seconds.
    """
    from filelock import FileLock, Timeout

    lock = FileLock(path)
    try:
        lock.acquire(timeout=wait)
    except Timeout:
        raise BusyError(busy) from None
    try:
        yield
    finally:
        lock.release()
