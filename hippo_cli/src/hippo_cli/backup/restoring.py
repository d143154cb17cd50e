"""Puts a backup's files in their places: all of them, or none."""

import filecmp
import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import tomlkit

from hippo_cli.backup import contents, manifest
from hippo_cli.backup.unpacking import damaged, unpack
from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.exclusion import carry_over
from hippo_core.files import DRAFTS, write_atomic
from hippo_core.history import erase_again
from hippo_core.keeping import KeptStore
from hippo_core.project_map import relocate_projects
from hippo_core.records import NewerFormatError
from hippo_core.stored_data import KEPT_IN_BACKUP, REPLACED, Moves
from hippo_core.text import count
from hippo_core.workspace import SETTINGS_FILE, Workspace


class Restored(NamedTuple):
    files: int
    workspaces: list[str]
    skipped: list[str]
    replaced: int
    kept_in: str | None


def bring_back(
    app: Hippo, file: Path, moves: Moves, *, skip_missing: bool, replace: bool
) -> Restored:
    app.maintains_workspaces = False  # A refusal writes nothing. `_settle` catches up.
    saved = contents.Contents(app)
    nearest = next(folder for folder in (app.home, *app.home.parents) if folder.is_dir())
    with TemporaryDirectory(".tmp", ".hippo-", nearest) as scratch, ExitStack() as held:
        stage = Path(scratch)
        listed, amended = _prepare(app, saved, file, stage, moves)
        roots = {folder: Path(moves(root)).resolve() for folder, root in listed.workspaces.items()}
        missing = [str(root) for root in roots.values() if not (root / SETTINGS_FILE).is_file()]
        if missing and not skip_missing:
            raise HippoError(
                f"the backup needs a workspace at {', '.join(missing)}; clone the project there, "
                "say where it is with --moved OLD NEW, or add --skip-missing"
            )
        if len(set(roots.values())) < len(roots):
            raise HippoError("two workspaces would land in one folder; correct --moved")
        workspaces = {f: app.open_workspace(r) for f, r in roots.items() if str(r) not in missing}
        targets = _targets(app, saved, file, listed, workspaces)
        targets |= {f"{manifest.HOME}/{name}": app.home / name for name in amended}
        _due(stage, targets, replace=replace)  # A refusal comes before any lock file is made.
        app.make_home()
        for workspace in workspaces.values():
            held.enter_context(app.lock("notes", workspace))
            if workspace.keep:
                workspace.keep.make()
        due = _due(stage, targets, replace=replace)
        prefix = f"{manifest.HOME}/"
        in_home = {name.removeprefix(prefix) for name in due if name.startswith(prefix)}
        for plugin, data in saved.by_plugin:
            with app.plugins.blaming(plugin):
                held.enter_context(data.restoring(app, stage / manifest.HOME, in_home))
        kept = app.home / REPLACED / clock.new_id()
        replaced = _place(stage, due, kept)
    _settle(app.fresh(app.warn), workspaces.values(), listed)
    places = [str(workspace.root) for workspace in workspaces.values()]
    return Restored(len(due), places, missing, replaced, str(kept) if replaced else None)


def _settle(app: Hippo, workspaces: Iterable[Workspace], listed: manifest.Manifest) -> None:
    """`app` has the restored settings."""
    for workspace in workspaces:
        if isinstance(store := app.open_workspace(workspace.root).store, KeptStore):
            store.reconcile()
    erase_again(app, {name.removeprefix(f"{manifest.HOME}/") for name in listed.files})


def _prepare(
    app: Hippo, saved: contents.Contents, file: Path, stage: Path, moves: Moves
) -> tuple[manifest.Manifest, list[str]]:
    try:
        listed = unpack(file, stage)
        amended = carry_over(app, stage / manifest.HOME, moves)
        _relocate_settings(stage / manifest.HOME / "config.toml", moves)
        relocate_projects(stage / manifest.HOME, moves)
        for plugin, data in saved.by_plugin:
            with app.plugins.blaming(plugin):
                try:
                    data.relocate(stage / manifest.HOME, moves)
                except ValueError as error:
                    raise damaged(file, f"the plugin {plugin} found: {error}") from error
    except NewerFormatError:
        raise HippoError(f"{file} is from a newer hippo; upgrade hippo") from None
    except ValueError as error:
        raise damaged(file, error) from error
    return listed, amended


def _relocate_settings(file: Path, moves: Moves) -> None:
    if moves and file.exists():
        document = tomlkit.parse(file.read_text("utf-8-sig"))
        write_atomic(file, tomlkit.dumps(moves.within(document)).encode())


def _targets(
    app: Hippo,
    saved: contents.Contents,
    file: Path,
    listed: manifest.Manifest,
    workspaces: dict[str, Workspace],
) -> dict[str, Path]:
    """Where each file goes. The workspace, not the backup, says what is personal in it."""
    targets = {}
    for name in listed.files:
        folder, _, path = name.partition("/")
        if folder == manifest.HOME:
            if not contents.may_be_in_home(path):
                raise damaged(file, f"no backup holds {name}")
            if not saved.belongs_in_home(path):
                continue  # It was saved while the plugin that rebuilds it was not installed.
            # A link directly in the home is the person's own, and is followed.
            first, _, rest = path.partition("/")
            targets[name] = _without_links((app.home / first).resolve(), rest)
        elif workspace := workspaces.get(folder):
            if path.startswith(KEPT_IN_BACKUP) and workspace.keep:
                inner = path.removeprefix(KEPT_IN_BACKUP)
                if not workspace.keep.may_own(inner):
                    raise damaged(file, f"no backup holds {name}")
                targets[name] = _without_links(workspace.keep.folder.resolve(), inner)
                continue
            if not saved.belongs_in(workspace, path):
                raise HippoError(
                    f"{file} holds {path}, which is no personal file in {workspace.root}; "
                    "install the plugin that keeps it, and check out that plugin's settings first"
                )
            targets[name] = _without_links(workspace.root, path)
    return targets


def _without_links(folder: Path, path: str) -> Path:
    target = folder / path
    if target.resolve() != target:
        raise HippoError(f"{target} is reached through a link; put a real folder or file there")
    if target.is_dir() or any(map(Path.is_file, target.parents)):
        raise HippoError(f"a file or folder is in the way of {target}; move it away")
    return target


def _due(stage: Path, targets: dict[str, Path], *, replace: bool) -> dict[str, Path]:
    due = {name: target for name, target in targets.items() if not _same(stage / name, target)}
    present = [target for target in due.values() if target.exists()]
    if present and not replace:
        raise HippoError(
            f"this would overwrite {count(len(present), 'file')}, such as {present[-1]}; "
            "add --replace, which keeps the old ones"
        )
    return due


def _same(copy: Path, target: Path) -> bool:
    has_log = Path(f"{target}-wal").exists()
    return target.exists() and not has_log and filecmp.cmp(copy, target, shallow=False)


def _place(stage: Path, due: dict[str, Path], kept: Path) -> int:
    """Returns how many files it replaced. After an error, every move is taken back."""
    replaced = sum(target.exists() for target in due.values())
    with ExitStack() as undo:
        for name, target in due.items():
            # A database's log must go with it, or SQLite would apply it to the restored one.
            for ending in ("", *contents.SIDE_FILES):
                if (old := Path(f"{target}{ending}")).exists():
                    _move(old, kept / f"{name}{ending}")
                    undo.callback(_move, kept / f"{name}{ending}", old)
            _move(stage / name, target)
            undo.callback(target.unlink)
        undo.pop_all()
    return replaced


def _move(source: Path, target: Path) -> None:
    """The target appears whole, even on another disk."""
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = target.with_name(DRAFTS.replace("*", os.urandom(6).hex()))
    try:
        shutil.move(source, draft)
    except OSError:
        draft.unlink(missing_ok=True)
        raise
    with draft.open("rb") as moved:
        os.fsync(moved.fileno())
    draft.replace(target)
