"""The one bounded read, the one atomic write, the one lock and the one signature."""

import os
import stat
import time
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from hippo_core.errors import BusyError, HippoError, ReadOnlyError, is_denied

DRAFTS = ".hippo-*.tmp"
"""What a killed write leaves beside its file."""
_ABANDONED_SECONDS = 24 * 60 * 60


def read_within(path: Path, mebibytes: int) -> bytes:
    """The whole file. One that is larger raises `HippoError` before any of it is read."""
    if path.stat().st_size > mebibytes << 20:
        raise HippoError(f"{path} is over {mebibytes} MiB; shorten it or move it away")
    return path.read_bytes()


def encoding_of(data: bytes) -> str:
    """The codec that writes an edited text back as its file was: with a BOM, or without."""
    return "utf-8-sig" if data.startswith(BOM_UTF8) else "utf-8"


def write_atomic(path: Path, data: bytes, *, mode: int = 0o666, durable: bool = True) -> None:
    """Leave `path` with its old bytes or with `data`, whenever the process dies.

    An existing file keeps its permissions; a new one gets `mode`, less the umask. One that is
    not `durable` may be lost with the machine's power, which will do for a second copy.
    """
    with _drafted(path, data, mode, durable) as draft:
        draft.replace(path)


def swap_atomic(path: Path, old: bytes | None, new: bytes) -> bool:
    """Like `write_atomic`, but only if `path` still holds `old`; None stands for no file.

    Editors take no lock, so this looks after the slow part, and once more after the rename.
    """
    with _drafted(path, new, 0o666) as draft:
        former = _draft_beside(path)
        try:
            with suppress(OSError):  # Not every file system has hard links.
                os.link(path, former)
            if (path.read_bytes() if path.exists() else None) != old:
                return False
            draft.replace(path)
            if former.exists() and former.read_bytes() != old:
                former.replace(path)
                return False
            return True
        finally:
            former.unlink(missing_ok=True)


def _draft_beside(path: Path) -> Path:
    return path.with_name(DRAFTS.replace("*", os.urandom(6).hex()))


@cache
def _sweep(folder: Path) -> None:
    """Remove what killed writes left, which may hold text that has since been erased."""
    for draft in folder.glob(DRAFTS):
        with suppress(OSError):
            # A live draft that is a hard link has the old time of writing, but not of change.
            if time.time() - draft.lstat().st_ctime > _ABANDONED_SECONDS:
                draft.unlink()


@contextmanager
def _drafted(path: Path, data: bytes, mode: int, durable: bool = True) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    _sweep(path.parent)
    draft = _draft_beside(path)
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as out:
            if path.exists():
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            out.write(data)
            out.flush()
            if durable:
                os.fsync(out.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """Raise `ReadOnlyError` where the block is denied a write."""
    try:
        yield
    except OSError as error:
        if is_denied(error):
            raise ReadOnlyError(folder) from error
        raise


@contextmanager
def locked(path: Path, *, wait: float, busy: str) -> Iterator[None]:
    """Hold an operating-system lock, which a dying process frees.

    Raises `BusyError` with the message `busy` after `wait` seconds.
    """
    from filelock import FileLock, Timeout

    lock = FileLock(path)
    try:
        with writing_in(path.parent):
            lock.acquire(timeout=wait)
    except Timeout:
        raise BusyError(busy) from None
    try:
        yield
    finally:
        lock.release()


def signature(home: Path, purpose: str, data: bytes) -> str:
    """Tells what this person's hippo wrote from what a clone or another program brought along.

    It signs with the key `PURPOSE.key` in hippo's home, which the first use makes.
    """
    import hmac

    key = home / f"{purpose}.key"
    if not key.exists():
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        busy = f"another hippo process is making the {purpose}'s key; try again"
        with locked(home / "locks" / f"{purpose}-key.lock", wait=30, busy=busy):
            if not key.exists():
                write_atomic(key, os.urandom(32), mode=0o600)
    return hmac.new(key.read_bytes(), data, "sha256").hexdigest()
