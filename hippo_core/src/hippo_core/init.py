"""Creates a workspace or adopts one, overwriting nothing."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomlkit

from hippo_core import settings
from hippo_core.app import Hippo
from hippo_core.dream import core_pack
from hippo_core.errors import HippoError
from hippo_core.settings_editing import edit_toml
from hippo_core.text import count
from hippo_core.workspace import SETTINGS_FILE, Workspace

_ENTRY_NOTE = """\
# Start here

This project keeps what it has learned as Markdown notes in `{notes_dir}`. Look there before you
work something out afresh, and correct a note when you find it wrong.

## Every session is handed the text above this heading; put a newcomer's essentials there
"""
_CATCH_ALL_NOTE = """\
---
description: Lasting lessons, decisions and conventions that belong in no other note yet.
---
# Learned
"""


def init_workspace(
    app: Hippo, root: Path, *, notes_dir: str | None = None, entry_note: str | None = None
) -> list[str]:
    """Returns a line for each thing that changed."""
    if (root / ".hippo").resolve() == app.home.resolve():
        raise HippoError(
            f"{root}/.hippo is this machine's own folder; run `hippo init` in a project"
        )
    repeated = root in app.registered_roots
    options = {"notes_dir": notes_dir, "entry_note": entry_note}
    given = {key: value for key, value in options.items() if value is not None}
    for key, value in given.items():
        shape = settings.shapes(settings.WorkspaceSettings)[key]
        if not shape.accepts(value):
            raise HippoError(
                f"--{key.replace('_', '-')} must be {shape.description}, not {value!r}"
            )
    changes: list[str] = []
    if (root / SETTINGS_FILE).exists():
        _refuse_other_values(app.open_workspace(root).settings, given)
    else:
        changes += _create(app, root, given)
    workspace = app.open_workspace(root)
    if written := list(core_pack.write_core_pack(workspace)):
        changes.append(f"wrote {count(len(written), 'file')} in {core_pack.PACKS}/core/")
    changes += _personas(app, workspace, accept=repeated)
    changes += [line for _, line in app.plugins.collect("hippo_init", workspace=workspace)]
    for plugin, failure in app.plugins.failures.items():
        app.warn(f"the plugin {plugin} failed: {failure}")
    edit_toml(app, app.config_file, lambda document: _register(document, root))
    return changes if repeated else [*changes, f"registered the workspace in {app.config_file}"]


def init_global(app: Hippo) -> list[str]:
    """Prepare what all workspaces share. Returns a line for each thing that changed."""
    app.make_home()
    changes = [line for _, line in app.plugins.collect("hippo_init_global", app=app)]
    for plugin, failure in app.plugins.failures.items():
        app.warn(f"the plugin {plugin} failed: {failure}")
    return changes


def _create(app: Hippo, root: Path, given: dict[str, str]) -> Iterator[str]:
    shared = settings.workspace_settings_from(given, root / SETTINGS_FILE)
    store = app.open_workspace(root).store
    values = {
        "protocol": settings.PROTOCOL,
        "notes_dir": shared.notes_dir,
        "entry_note": shared.entry_note,
    }
    starters = {shared.entry_note: _ENTRY_NOTE.format(notes_dir=f"{shared.notes_dir}/")}
    if not Workspace(root, shared, store).is_note(shared.entry_note):
        raise HippoError(f"--entry-note must be a path from here to a note in {shared.notes_dir}/")
    if not store.walk(shared.notes_dir):
        values["catch_all_note"] = posixpath.normpath(f"{shared.notes_dir}/Learned.md")
        starters[values["catch_all_note"]] = _CATCH_ALL_NOTE
    for path, text in starters.items():
        if not store.exists(path):
            store.write(path, text.encode())
            yield f"created {path}"
    comment = "# The team's settings for hippo. `hippo config show` lists them all.\n"
    store.write(SETTINGS_FILE, (comment + tomlkit.dumps(values)).encode())
    yield f"created {SETTINGS_FILE}"


def _refuse_other_values(shared: settings.WorkspaceSettings, given: dict[str, str]) -> None:
    for key, value in given.items():
        if posixpath.normpath(value) != getattr(shared, key):
            raise HippoError(
                f"{SETTINGS_FILE} already sets {key} to {getattr(shared, key)!r}; "
                f"change it with `hippo config set {key} VALUE`"
            )


def _personas(app: Hippo, workspace: Workspace, *, accept: bool) -> Iterator[str]:
    for path, text in core_pack.unaccepted_personas(app, workspace).items():
        if accept:
            core_pack.accept_persona(app, workspace, text)
            yield f"accepted the edited reviewer persona {path}"
        else:
            app.warn(f"{path} was edited; read it, then run `hippo init` again to accept it")


def _register(document: Any, root: Path) -> None:
    default = document.get("workspace")
    if not default or not (Path(default).expanduser() / SETTINGS_FILE).exists():
        document["workspace"] = str(root)
    known = document.setdefault("workspaces", [])
    if root not in (Path(folder).expanduser().resolve() for folder in known):
        known.append(str(root))
