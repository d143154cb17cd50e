"""A workspace's `.hippo/packs/`. A pack there is replaced whole, by renaming folders."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from attrs import frozen

from hippo_core.errors import HippoError
from hippo_core.records import dump, read_record
from hippo_core.workspace import Workspace
from hippo_dream.core_pack import PACKS
from hippo_dream.passes import pass_files
from hippo_packs.checking import Pack, RefusalError
from hippo_packs.contents import ORIGIN_FILE, Contents, hashes, read_folder
from hippo_packs.manifest import read_manifest
from hippo_packs.review import Review
from hippo_packs.sources import Source

# Ignored by git, and on the same file system as the packs.
_TEMPORARY = ".hippo/local/packs"


@frozen
class Origin:
    """`origin.json`: where a copy came from, and what it looked like when it arrived."""

    source: Source
    files: dict[str, str]
    """The SHA-256 of each of the source's files, which later comparisons start from."""
    review: Review


class Listing(NamedTuple):
    name: str
    version: str
    state: str
    source: str


class InstalledPacks:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def names(self) -> list[str]:
        folders = (folder for folder in self._path(PACKS).glob("[!.]*") if folder.is_dir())
        return sorted((folder.name for folder in folders), key=lambda name: (name != "core", name))

    def require(self, name: str) -> None:
        if name not in self.names():
            raise HippoError(f"no pack {name} in {PACKS}/")

    def contents(self, name: str) -> Contents:
        return read_folder(self._path(f"{PACKS}/{name}"))

    def origin(self, name: str) -> Origin | None:
        file = f"{PACKS}/{name}/{ORIGIN_FILE}"
        if (data := self.workspace.store.read(file)) is None:
            return None
        return read_record(Origin, data, file, remedy="restore it from git, or remove it")

    def listing(self, name: str) -> Listing:
        if name == "core":
            return Listing(name, "-", "builtin", "-")
        contents, origin = self.contents(name), self.origin(name)
        version = read_manifest(contents.files).version
        if origin is None:
            return Listing(name, version, "local", "-")
        present = hashes(contents.files) | dict.fromkeys(contents.unread, "")
        edited = sum(present.get(p) != origin.files.get(p) for p in {*present, *origin.files})
        return Listing(name, version, f"edited:{edited}" if edited else "clean", str(origin.source))

    def refuse_clashes(self, pack: Pack) -> None:
        own = {pass_.name.casefold() for pass_ in pack.passes}
        for other, name in pass_files(self.workspace):
            if other != pack.name and name.casefold() in own:
                raise RefusalError(
                    f"the pack {other} already has a pass named {name}; rename or remove one"
                )

    def put(self, name: str, changes: Mapping[str, str | None], origin: Origin) -> None:
        """Write each file, or delete it if its text is None. Other files keep their bytes."""
        target, draft = self._path(f"{PACKS}/{name}"), f"{_TEMPORARY}/new/{name}"
        store = self.workspace.store
        try:
            if target.exists():
                shutil.copytree(target, self._path(draft), symlinks=True)
            for path in (path for path, text in changes.items() if text is None):
                store.delete(f"{draft}/{path}")
            for path, text in changes.items():
                if text is not None:
                    store.write(f"{draft}/{path}", text.encode())
            store.write(f"{draft}/{ORIGIN_FILE}", dump(origin))
            if target.exists():
                self._move(target, f"{_TEMPORARY}/old/{name}")
            self._move(self._path(draft), f"{PACKS}/{name}")
        finally:
            self.recover()

    def remove(self, name: str, *, force: bool) -> None:
        self.require(name)
        if name == "core":
            raise RefusalError("core is never removed; the setting passes_off turns its passes off")
        if not force and not self.workspace.holds(f"{PACKS}/{name}/{ORIGIN_FILE}"):
            raise RefusalError(
                f"{name} has no {ORIGIN_FILE} and may exist nowhere else; rerun with --force"
            )
        self._move(self._path(PACKS) / name, f"{_TEMPORARY}/removed/{name}")
        self.recover()

    def recover(self) -> None:
        """Put back a pack whose successor never arrived, and delete the temporary copies."""
        temporary = self._path(_TEMPORARY)
        for old in self._path(f"{_TEMPORARY}/old").glob("*"):
            if old.name not in self.names():
                self._move(old, f"{PACKS}/{old.name}")
        if temporary.exists():
            shutil.rmtree(temporary)

    def _move(self, folder: Path, to: str) -> None:
        target = self._path(to)
        target.parent.mkdir(parents=True, exist_ok=True)
        folder.rename(target)

    def _path(self, path: str) -> Path:
        self.workspace.store.exists(path)  # Raises if the way there leads through a link.
        return self.workspace.root / path
