"""Which keep belongs to which work tree, also after the tree was moved or copied."""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hippo_core import records
from hippo_core.files import DRAFTS, locked, write_atomic
from hippo_core.keeping.inodes import inode_of

if TYPE_CHECKING:
    from hippo_core.workspace import Workspace

FOLDER = "workspaces"
"""In hippo's home."""
MARKERS = ".hippo/local/kept"
"""An empty file for each home that has a keep of this tree. Without it, the tree was cleaned."""

_RECORD, _COPY, _VERSION = "workspace.json", "copy", 1


class Keep(NamedTuple):
    folder: Path
    """Call `make` before you write here."""
    root: Path
    token: str = ""
    """The name of its marker, which no repository can guess. Empty until the keep is made."""
    inode: str | None = None
    """Of `root`, by which a tree is known that was both moved and cleaned."""
    home_place: str | None = None
    """Where `root` would be in the repository's main checkout, which outlives a worktree."""
    unchecked: bool = False
    """The tree's files were out of hippo's sight, so they may hold what was forgotten since."""

    @property
    def copy(self) -> Path:
        return self.folder / _COPY

    @property
    def record(self) -> Path:
        return self.folder / _RECORD

    @property
    def marker(self) -> str:
        return f"{MARKERS}/{self.token}"

    @property
    def is_marked(self) -> bool:
        """Whether the work tree at `root` is the one that this keep last saw."""
        return bool(self.token) and os.path.exists(self.root / self.marker)

    @property
    def holds_data(self) -> bool:
        """Whether it has more than a workspace's settings."""
        copies = (file for file in self.copy.rglob("*") if file.is_file())
        return bool(self.own_names()) or any(file.suffix in (".json", ".md") for file in copies)

    def own_names(self) -> list[str]:
        """What plugins have stored in the folder."""
        names = os.listdir(self.folder) if self.folder.is_dir() else []
        return sorted(filter(self.may_own, names))

    def may_own(self, path: str) -> bool:
        """Whether a plugin may use this path below the folder."""
        return path.partition("/")[0].casefold() not in (_RECORD, _COPY)

    def make(self) -> Keep:
        """The keep, created if it was not there."""
        if self.token:
            return self
        with self.locked():
            return _read(self.folder) or self.saved()

    def saved(self) -> Keep:
        """Hold the lock."""
        inode = inode_of(str(self.root), surely=True) or self.inode
        keep = self._replace(token=self.token or os.urandom(8).hex(), inode=inode)
        self.folder.parent.mkdir(mode=0o700, exist_ok=True)
        values = dict(zip(keep._fields[1:], (str(keep.root), *keep[2:]), strict=True))
        write_atomic(self.record, records.dump(values, _VERSION, ensure_ascii=True), mode=0o600)
        return keep

    def mark_behind(self) -> None:
        """The record's time says when the copy was last compared with the tree."""
        os.utime(self.record, (0, 0))

    def locked(self, wait: float = 60) -> AbstractContextManager[None]:
        home = self.folder.parent.parent
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        busy = "another hippo process is copying personal files; try again when it has finished"
        return locked(home / "locks/keeps.lock", wait=wait, busy=busy)


def all_keeps(home: Path) -> Iterator[Keep]:
    with suppress(FileNotFoundError, NotADirectoryError):
        for name in sorted(os.listdir(home / FOLDER)):
            if not name.startswith(".") and (keep := _read(home / FOLDER / name)):
                yield keep


def find_keep(home: Path, workspace: Workspace, home_place: Callable[[], Path]) -> Keep:
    """It may name another root, from which the tree has come."""
    keeps, root = list(all_keeps(home)), workspace.root
    markers = workspace.store.walk(MARKERS) if workspace.holds(MARKERS) else ()
    if marked := [keep for keep in keeps if keep.marker in markers]:
        return min(marked, key=lambda keep: keep.root != root)
    place, adrift = str(home_place()), [keep for keep in keeps if not keep.is_marked]
    inode = inode_of(str(root), surely=True) if adrift else None
    found = [
        *(keep for keep in adrift if inode and keep.inode == inode),
        *(keep for keep in adrift if keep.root == root),
        *(keep for keep in adrift if keep.home_place == place and not keep.root.exists()),
    ]
    return (found[0] if found else _unused(home, root))._replace(home_place=place)


def set_aside(keep: Keep) -> None:
    """For a new project at its path. The keep's own tree finds it by its marker. Hold the lock."""
    earlier = keep.root.with_name(f"{keep.root.name} (earlier)")
    keep._replace(root=earlier, home_place=None).saved()


def taken_over(keep: Keep, root: Path) -> Keep:
    """The keep for a tree that came to `root` from the keep's own. Hold the lock."""
    import shutil

    if not keep.is_marked or keep.root.resolve() == root:
        return keep._replace(root=root, unchecked=True).saved()
    # The original is still there, so the two go separate ways from here.
    twin = _unused(keep.folder.parent.parent, root)
    leaving_out = shutil.ignore_patterns(_RECORD, _COPY, DRAFTS, "*-shm", "*.lock")
    shutil.copytree(keep.folder, twin.folder, ignore=leaving_out, dirs_exist_ok=True)
    return twin._replace(unchecked=True).saved()


def _unused(home: Path, root: Path) -> Keep:
    """Every process arrives at the same name, so a reader knows it before the keep is made."""
    name = f"{root.name.lstrip('.')[:40]}-{zlib.crc32(bytes(root)):08x}"
    folders = (home / FOLDER / (f"{name}-{n}" if n > 1 else name) for n in count(1))
    return Keep(next(folder for folder in folders if not _read(folder)), root)


def _read(folder: Path) -> Keep | None:
    """A damaged record counts as none, so the path's own keep is found again by its name."""
    file = folder / _RECORD
    with suppress(FileNotFoundError, NotADirectoryError, records.DamagedError):
        values = records.read_values(file.read_bytes(), file, version=_VERSION)
        root, token = values.get("root"), values.get("token")
        if isinstance(root, str) and isinstance(token, str) and token.isalnum():
            inode, place = values.get("inode"), values.get("home_place")
            return Keep(folder, Path(root), token, inode, place, bool(values.get("unchecked")))
    return None
