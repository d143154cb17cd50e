"""A workspace's files as one commit on a git server has them."""

from collections.abc import Iterator
from typing import NoReturn

from hippo_core.errors import HippoError
from hippo_git.packfile import MIB
from hippo_git.remote import Entry, RemoteTree

FILE_LIMIT = 64 * MIB
# A few small trees that hold each other can spell out billions of paths.
WALK_LIMIT = 200_000


class RemoteStore:
    """A store that only reads, for as long as its tree is open. It never follows a link."""

    def __init__(self, tree: RemoteTree) -> None:
        self._tree = tree
        self._listings: dict[bytes, dict[str, Entry]] = {}

    def read(self, path: str) -> bytes | None:
        entry = self._locate(path)
        if entry is None or entry.kind != "file":
            return None
        data = self._tree.read(entry, FILE_LIMIT + 1)
        if len(data) > FILE_LIMIT:
            raise HippoError(f"{path} is over {FILE_LIMIT // MIB} MiB; split or remove it")
        return data

    def write(self, path: str, data: bytes) -> None:
        _refuse(path)

    def delete(self, path: str) -> None:
        _refuse(path)

    def exists(self, path: str) -> bool:
        return self._locate(path) is not None

    def walk(self, folder: str) -> list[str]:
        entry = self._locate(folder)
        return sorted(self._files(entry, "" if folder == "." else f"{folder}/")) if entry else []

    def _files(self, top: Entry, prefix: str) -> Iterator[str]:
        pending, visited = [(top, prefix)], 0
        while pending:
            folder, prefix = pending.pop()
            listing = self._listing(folder)
            visited += len(listing) + len(prefix) // 256
            if visited > WALK_LIMIT:
                raise HippoError(f"the repository has over {WALK_LIMIT:,} paths; use a clone")
            for name, entry in listing.items():
                if name.startswith(".") or name == "node_modules" or not _is_name(name):
                    continue
                if entry.kind == "folder":
                    pending.append((entry, f"{prefix}{name}/"))
                elif entry.kind == "file":
                    yield prefix + name

    def _locate(self, path: str) -> Entry | None:
        names = path.split("/")
        if not all(map(_is_name, names)):
            raise HippoError(f"{path!r} is not a path inside the workspace")
        entry: Entry | None = self._tree.folder("")
        for name in names:
            if entry and name != ".":
                entry = self._listing(entry).get(name)
            if entry and entry.kind == "link":
                raise HippoError(f"{path} is reached by a link, which hippo does not follow")
        return entry

    def _listing(self, folder: Entry) -> dict[str, Entry]:
        if folder.kind != "folder":
            return {}
        if folder.id not in self._listings:
            self._listings[folder.id] = {entry.name: entry for entry in self._tree.entries(folder)}
        return self._listings[folder.id]


def _is_name(name: str) -> bool:
    return name.lower() not in ("", "..", ".git") and not {"/", "\\", "\0"} & set(name)


def _refuse(path: str) -> NoReturn:
    raise HippoError(f"cannot change {path} in a remote repository; clone it and work in the clone")
