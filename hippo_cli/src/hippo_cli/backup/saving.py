"""Writes a backup while hippo may be in use."""

import hashlib
import os
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, NamedTuple

from hippo_cli.backup import contents, manifest
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.keeping import all_keeps, dormant_views
from hippo_core.records import PathText
from hippo_core.workspace import SETTINGS_FILE, Workspace

_CHUNK = 1 << 20


class Saved(NamedTuple):
    files: int
    workspaces: list[str]


def save(app: Hippo, file: Path) -> Saved:
    if os.path.lexists(file):
        raise HippoError(f"{file} exists already; choose another name")
    if file.resolve().is_relative_to(app.home.resolve()):
        raise HippoError(f"{file} would be inside what it saves; choose a place outside {app.home}")
    if not file.parent.is_dir():
        raise HippoError(f"there is no folder {file.parent}; create it, or choose another")
    saved = contents.Contents(app)
    if not app.home.is_dir() or not any(saved.home_files(app.home)):
        raise HippoError(f"{app.home} holds nothing to back up; check HIPPO_HOME")
    workspaces = _workspaces(app)
    with TemporaryDirectory(".tmp", ".hippo-", file.parent) as scratch:
        draft = Path(scratch, "backup.zip")
        draft.touch(mode=0o600)
        with draft.open("wb") as out:
            with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle:
                listed = _fill(app, saved, workspaces, _Packer(bundle, Path(scratch)))
                bundle.writestr(manifest.NAME, listed.dump())
            out.flush()
            os.fsync(out.fileno())
        draft.replace(file)
    return Saved(len(listed.files), list(listed.workspaces.values()))


def _workspaces(app: Hippo) -> dict[Path, Workspace]:
    """By where each belongs. Of one that is on a branch without hippo, the keep has all."""
    keeps = [keep._replace(root=keep.root.resolve()) for keep in all_keeps(app.home)]
    roots = [*app.registered_roots, *(k.root for k in keeps if (k.root / SETTINGS_FILE).is_file())]
    found = {root: app.open_workspace(root) for root in dict.fromkeys(roots)}
    for keep in keeps:
        if keep.root not in found and keep.root.is_dir():
            found[keep.root] = dormant_views(keep, app.open_for_reading)[-1]
    named = (Path(folder).expanduser().resolve() for folder in app.config.workspaces)
    for root in dict.fromkeys([*named, *(keep.root for keep in keeps)]):
        if root not in found:
            app.warn(f"left out {root}, which is no workspace now")
    return found


def _fill(
    app: Hippo, saved: contents.Contents, workspaces: dict[Path, Workspace], packer: "_Packer"
) -> manifest.Manifest:
    """History goes last, so that it holds every turn that a workspace's records name."""
    folders = {f"workspace-{n}": root for n, root in enumerate(workspaces, 1)}
    for folder, workspace in zip(folders, workspaces.values(), strict=True):
        with app.lock("notes", workspace):
            for path in dict.fromkeys(saved.workspace_files(workspace)):
                packer.add(f"{folder}/{path}", workspace.root / path)
            for path, file in saved.kept_files(workspace):
                packer.add(f"{folder}/{path}", file)
    for path in saved.home_files(app.home):
        packer.add(f"{manifest.HOME}/{path}", app.home / path)
    places = {folder: PathText(str(root)) for folder, root in folders.items()}
    return manifest.Manifest(clock.format_time(clock.now()), places, packer.entries)


class _Packer:
    def __init__(self, bundle: zipfile.ZipFile, scratch: Path) -> None:
        self._bundle, self._scratch = bundle, scratch
        self.entries: dict[str, manifest.Entry] = {}

    def add(self, name: str, file: Path) -> None:
        try:
            source = file.open("rb")
        except FileNotFoundError:
            return  # Another process has finished with it since the folder was listed.
        with source:
            modified, head = os.fstat(source.fileno()).st_mtime_ns, source.read(contents.HEAD_BYTES)
            if not contents.is_database(head):
                if not (name.startswith(f"{manifest.HOME}/") and contents.is_identity(head)):
                    self._write(name, source, modified)
                return
        copy = self._snapshot(file)
        with copy.open("rb") as source:
            self._write(name, source, modified)
        copy.unlink()

    def _write(self, name: str, source: BinaryIO, modified: int) -> None:
        digest = hashlib.sha256()
        source.seek(0)
        with self._bundle.open(name, "w", force_zip64=True) as member:
            while chunk := source.read(_CHUNK):
                digest.update(chunk)
                member.write(chunk)
        self.entries[name] = manifest.Entry(digest.hexdigest(), modified)

    def _snapshot(self, file: Path) -> Path:
        """The database at one moment, with what is still in its log."""
        copy = self._scratch / "database"
        try:
            with (
                closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=rw", uri=True)) as live,
                closing(sqlite3.connect(copy)) as still,
            ):
                live.backup(still)
        except sqlite3.Error as error:
            raise HippoError(f"cannot copy {file}: {error}; mend that and try again") from error
        return copy
