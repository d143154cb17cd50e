"""The files whose first touch is worth a hook's work. Every hook imports this: keep it light.

A list is a file of checksums: that of its stamp, then one for each path. It holds no text.
"""

from __future__ import annotations

import os
from zlib import crc32

from hippo_core.home import home_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from hippo_core.app import Hippo
    from hippo_core.workspace import Workspace

_FOLDER = os.path.join("cache", "watched-1")


def watch(
    app: Hippo, workspace: Workspace, name: str, stamp: str, paths: Callable[[], Iterable[str]]
) -> None:
    """Replace the workspace's list called `name`, unless it was made with the same `stamp`.

    A path has forward slashes. It stands for each file whose own path ends with it, in any letter
    case. Where the home cannot be written, nothing happens.
    """
    from contextlib import suppress

    from hippo_core.files import write_atomic

    file = app.home / _FOLDER / _name(str(workspace.root)) / _name(name)
    header = checksum(stamp)
    with suppress(OSError), file.open("rb", buffering=0) as stored:
        if stored.read(len(header)) == header:
            return
    with suppress(OSError):
        app.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.parent.mkdir(parents=True, exist_ok=True)
    if os.access(file.parent, os.W_OK):
        listed = {checksum("/".join(_parts(path))) for path in paths()}
        with suppress(OSError):
            write_atomic(file, header + b"".join(listed), mode=0o600, durable=False)


class Watched:
    """The files on any list of the workspace that holds a folder.

    Only git knows the workspace of a linked worktree, so there it is any list of any workspace.
    """

    def __init__(self, folder: str) -> None:
        top = os.path.join(home_folder(), _FOLDER)
        known = _listing(top)
        while (own := _name(folder)) not in known and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
        places = [os.path.join(top, name) for name in ([own] if own in known else known)]
        self._lists = [_content(os.path.join(p, name)) for p in places for name in _listing(p)]

    def __bool__(self) -> bool:
        return bool(self._lists)

    def __contains__(self, file: str) -> bool:
        parts = _parts(file.replace(os.sep, "/"))
        endings = (checksum("/".join(parts[start:])) for start in range(len(parts)))
        return any(ending in listed for ending in endings for listed in self._lists)


def checksum(text: str) -> bytes:
    """Eight bytes. Importing `hashlib` would cost a hook more than all else that it does here."""
    data = text.encode(errors="surrogatepass")
    return crc32(data).to_bytes(4) + crc32(data[::-1]).to_bytes(4)


def _name(text: str) -> str:
    return checksum(text).hex()


def _parts(path: str) -> list[str]:
    if not path.isascii():
        from unicodedata import normalize

        path = normalize("NFC", path)
    return [part for part in path.casefold().split("/") if part not in ("", ".")]


def _listing(folder: str) -> list[str]:
    try:
        return [name for name in os.listdir(folder) if not name.startswith(".")]
    except OSError:
        return []


def _content(file: str) -> bytes:
    try:
        with open(file, "rb") as stored:
            return stored.read()[8:]
    except OSError:
        return b""
