"""Changes one setting in place, keeping the file's comments and layout."""

import json
import os
import shlex
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import tomlkit

from hippo_core import settings
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.files import write_atomic
from hippo_core.plugins import KIND_NAMES, settings_errors
from hippo_core.settings import PROVIDER_TABLES, Config, WorkspaceSettings
from hippo_core.workspace import SETTINGS_FILE

_MACHINE = settings.shapes(Config)
_SHARED = settings.shapes(WorkspaceSettings)
_FOLDER_SETTINGS = ("workspace", "workspaces", "transcript_roots", "exclude")
_TABLE_KINDS = {PROVIDER_TABLES[kind]: kind for kind in KIND_NAMES}


def set_setting(app: Hippo, key: str, words: Sequence[str]) -> Path:
    """Set `key` from what a person typed, JSON or plain words, and return the file."""
    file, path = _locate(app, key)
    value = _value(key, words)
    if key in _FOLDER_SETTINGS:
        value = _absolute(value)
    shape = (_MACHINE | _SHARED).get(key)
    if shape and not shape.accepts(value):
        raise HippoError(f"{key} must be {shape.description}, not {' '.join(words)!r}")

    def change(document: Any) -> None:
        table = document
        for name in path[:-1]:
            table = table.setdefault(name, tomlkit.table(is_super_table=name == path[0]))
        table[path[-1]] = value
        if not shape:
            kind = _TABLE_KINDS[path[0]]
            provider = app.plugins.select(kind, path[1])
            # A table is filled one key at a time, so a key that is still missing is no error yet.
            for error in settings_errors(path[0], provider, table.unwrap()):
                if "is a required property" not in error:
                    raise HippoError(f"{error}; see the settings in `hippo plugins --json`")

    edit_toml(app, file, change)
    return file


def unset_setting(app: Hippo, key: str) -> Path:
    in_file = key in settings.read_toml(app.config_file)
    file, path = (app.config_file, [key]) if in_file else _locate(app, key)

    def change(document: Any) -> None:
        for name in path[:-1]:
            document = document.get(name, {})
        document.pop(path[-1], None)

    edit_toml(app, file, change)
    return file


def edit_toml(app: Hippo, file: Path, change: Callable[[Any], None]) -> None:
    with app.lock("settings"):
        before = file.read_bytes() if file.exists() else b""
        settings.parse_toml(before, file)
        document = tomlkit.parse(before.decode("utf-8-sig").replace("\r\n", "\n"))
        document.setdefault("protocol", settings.PROTOCOL)
        change(document)
        text = tomlkit.dumps(document).replace("\n", "\r\n" if b"\r\n" in before else "\n")
        after = text.encode("utf-8-sig" if before.startswith(BOM_UTF8) else "utf-8")
        if after != before:
            # A person's own config.toml may be a link into their dotfiles; a clone's file may not.
            write_atomic(file.resolve() if file == app.config_file else file, after)


def unknown_keys(values: Mapping[str, Any], *, shared: bool) -> Iterator[str]:
    known = {"protocol", *(_SHARED if shared else [*_MACHINE, *_TABLE_KINDS])}
    return (key for key in values if key not in known)


def _locate(app: Hippo, key: str) -> tuple[Path, list[str]]:
    path = key.split(".")
    if key in _SHARED:
        return app.require_workspace_root() / SETTINGS_FILE, path
    if key in _MACHINE or (len(path) == 3 and path[0] in _TABLE_KINDS):
        return app.config_file, path
    near = get_close_matches(key.lower(), [*_MACHINE, *_SHARED], n=1)
    hint = f"did you mean {near[0]}?" if near else "see `hippo config show`"
    raise HippoError(f"no setting is named {key!r}; {hint}")


def _value(key: str, words: Sequence[str]) -> Any:
    typed = " ".join(words)
    try:
        value = json.loads(typed)
    except ValueError:
        value = typed
    if value is None:
        raise HippoError(f"a setting cannot be null; use `hippo config unset {key}`")
    shape = (_MACHINE | _SHARED).get(key)
    if shape in (settings.TEXT, settings.FOLDER) and not isinstance(value, str):
        return typed
    is_list = shape in (settings.LIST, settings.FILLED, settings.NOTES, settings.ROOTS)
    if not is_list or not isinstance(value, str) or typed.startswith(("[", "{")):
        return value
    if len(words) > 1 or shape is settings.NOTES or Path(value).expanduser().is_dir():
        return list(words) if len(words) > 1 else [value]
    try:
        return shlex.split(value)
    except ValueError as error:
        raise HippoError(f"cannot split {typed!r} into words: {error}; write a JSON list") from None


def _absolute(value: Any) -> Any:
    """The setting is read from any folder, so a path from this one must say so."""
    if isinstance(value, dict):
        return {key: _absolute(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_absolute(item) for item in value]
    return (
        os.path.abspath(value) if isinstance(value, str) and value[:1] not in ("", "~") else value
    )
