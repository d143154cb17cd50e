"""Creates a workspace or adopts one, overwriting nothing."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomlkit

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.hookspecs import hippo_init, hippo_init_global
from hippo_core.notes import entries_for
from hippo_core.records import PROTOCOL
from hippo_core.settings import WorkspaceSettings
from hippo_core.text import count
from hippo_core.workspace import SETTINGS_FILE, Workspace

_ENTRIES_IN_A_LINE, _ENTRIES_SAID = 3, 8
_ENTRY_NOTE = """\
# Start here

This project keeps what it has learned as Markdown notes in `{notes_dir}`. Look there before you
work something out afresh, and correct a note when you find it wrong.

## Every session is handed the text above this heading; put a newcomer's essentials there
"""


def init_workspace(
    app: Hippo, root: Path, *, notes_dir: str | None = None, entry_note: str | None = None
) -> list[str]:
    """Returns a line for each thing that changed."""
    if (root / ".hippo").resolve() == app.home.resolve():
        raise HippoError(
            f"{root}/.hippo is this machine's own folder; run `hippo init` in a project"
        )
    app.maintains_workspaces = False  # `hippo_init` does that, and says what it changed.
    # Registering a worktree would part it from the records and memories of the main checkout.
    original = app.in_main_checkout(root)
    joins = root not in app.registered_roots and original in app.registered_roots
    repeated = joins or root in app.registered_roots
    options = {"notes_dir": notes_dir, "entry_note": entry_note}
    given = {key: value for key, value in options.items() if value is not None}
    for key, value in given.items():
        shape = WorkspaceSettings.declared()[key].shape
        if not shape.accepts(value):
            raise HippoError(
                f"--{key.replace('_', '-')} must be {shape.description}, not {value!r}"
            )
    changes: list[str] = []
    blank = False
    if (root / SETTINGS_FILE).exists():
        _refuse_other_values(app.open_workspace(root).settings, given)
    else:
        settings = WorkspaceSettings(given, root / SETTINGS_FILE)
        new = Workspace(root, settings, app.open_workspace(root).store)
        blank = not new.store.walk(settings.notes_dir)
        changes += _create(new)
        _make_keep(app, root)
    changes += app.plugins.call(hippo_init, app, app.open_workspace(root), blank)
    if not joins:
        changes += _list_documents(app, app.open_workspace(root))
    app.edit_settings(lambda document: _register(document, original if joins else root))
    return changes if repeated else [*changes, f"registered the workspace in {app.config_file}"]


def init_global(app: Hippo) -> list[str]:
    """Prepare what all workspaces share. Returns a line for each thing that changed."""
    app.make_home()
    return app.plugins.call(hippo_init_global, app)


def _make_keep(app: Hippo, root: Path) -> None:
    """Now, so that a first dry run does not leave the keep's marker in the tree."""
    if keep := app.open_workspace(root).keep:
        keep.make()


def _create(workspace: Workspace) -> Iterator[str]:
    store, notes_dir = workspace.store, workspace.settings.notes_dir
    entry_note = workspace.settings.entry_note
    if not workspace.is_note(entry_note):
        raise HippoError(f"--entry-note must be a path from here to a note in {notes_dir}/")
    if not store.exists(entry_note):
        store.write(entry_note, _ENTRY_NOTE.format(notes_dir=f"{notes_dir}/").encode())
        yield f"created {entry_note}"
    values = {"protocol": PROTOCOL, "notes_dir": notes_dir, "entry_note": entry_note}
    comment = "# The team's settings for hippo. `hippo config show` lists them all.\n"
    store.write(SETTINGS_FILE, (comment + tomlkit.dumps(values)).encode())
    yield f"created {SETTINGS_FILE}"


def _list_documents(app: Hippo, workspace: Workspace) -> Iterator[str]:
    if "documents" in workspace.settings.values or not (entries := entries_for(app, workspace)):
        return
    listed = tomlkit.array().multiline(len(entries) > _ENTRIES_IN_A_LINE)
    listed.extend(entries)
    app.edit_settings(lambda table: table.update(documents=listed), workspace.root)
    found = count(len(app.open_workspace(workspace.root).document_paths()), "document")
    named = [entry for entry in entries if entry[0] != "!"]
    more = f" and {len(named) - _ENTRIES_SAID} more" if len(named) > _ENTRIES_SAID else ""
    said = ", ".join(named[:_ENTRIES_SAID]) + more
    yield f"set documents in {SETTINGS_FILE} to cover {found}: {said}"
    yield "  recall searches them, and a dream's corrections to them wait for your approval"


def _refuse_other_values(shared: WorkspaceSettings, given: dict[str, str]) -> None:
    for key, value in given.items():
        if posixpath.normpath(value) != getattr(shared, key):
            raise HippoError(
                f"{SETTINGS_FILE} already sets {key} to {getattr(shared, key)!r}; "
                f"change it with `hippo config set {key} VALUE`"
            )


def _register(document: Any, root: Path) -> None:
    default = document.get("workspace")
    if not default or not (Path(default).expanduser() / SETTINGS_FILE).exists():
        document["workspace"] = str(root)
    known = document.setdefault("workspaces", [])
    if root not in (Path(folder).expanduser().resolve() for folder in known):
        known.append(str(root))
