"""Changes one setting in place, keeping the file's comments and layout."""

import json
import os
import shlex
from codecs import BOM_UTF8
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from hippo_core import settings
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.files import read_within, write_atomic
from hippo_core.plugins import KIND_NAMES, ProviderKind, settings_errors
from hippo_core.settings import BACKEND_KEY, PROVIDER_TABLES, Config, WorkspaceSettings
from hippo_core.workspace import settings_file

_MACHINE = settings.shapes(Config)
_SHARED = settings.shapes(WorkspaceSettings)
_FOLDER_SETTINGS = ("workspace", "workspaces", "transcript_roots", "exclude")
_TABLE_KINDS = {PROVIDER_TABLES[kind]: kind for kind in KIND_NAMES}
_PROVIDER_CHOICES: dict[str, ProviderKind] = {
    "model": "models",
    "reviewer_model": "models",
    "index": "indexes",
    "store": "stores",
    "reviewers": "reviewers",
    "extra_reviewers": "reviewers",
}
_JSON_TYPES = {
    **dict.fromkeys((settings.TEXT, settings.TIME, settings.FOLDER, settings.NOTE), "string"),
    **dict.fromkeys((settings.LIST, settings.FILLED, settings.NOTES, settings.ROOTS), "array"),
}


def set_setting(app: Hippo, key: str, words: Sequence[str]) -> Path:
    """Set `key` from what a person typed, JSON or plain words, and return the file."""
    file, path = _file_for(app, key), key.split(".")
    value = _provider_value(app, key, words) if len(path) > 1 else _own_value(app, key, words)

    def change(table: Any) -> None:
        for name in path[:-1]:
            if not isinstance(table.get(name), Mapping):
                table.pop(name, None)
                table[name] = {} if isinstance(table, InlineTable) else tomlkit.table()
            table = table[name]
        table[path[-1]] = value

    edit_toml(app, file, change)
    return file


def unset_setting(app: Hippo, key: str) -> Path:
    """Remove a setting, a provider's table, or a key that is in a file by mistake."""
    path = key.split(".")
    if path[0] in settings.read_toml(app.config_file):
        file = app.config_file
    elif key not in _MACHINE and key in _shared_values(app):
        file = settings_file(app.require_workspace_root())
    else:
        file = _file_for(app, key)
    edit_toml(app, file, lambda document: _remove(document, path))
    return file


def _shared_values(app: Hippo) -> Mapping[str, Any]:
    return settings.read_toml(settings_file(app.workspace_root)) if app.workspace_root else {}


def _remove(table: MutableMapping[str, Any], path: Sequence[str]) -> None:
    inner = table.get(path[0])
    if len(path) > 1 and isinstance(inner, MutableMapping):
        _remove(inner, path[1:])
        if inner:
            return
    table.pop(path[0], None)


def edit_toml(app: Hippo, file: Path, change: Callable[[Any], None]) -> None:
    with app.lock("settings"):
        before = read_within(file, settings.MAX_MEBIBYTES) if file.exists() else b""
        settings.parse_toml(before, file)
        document = tomlkit.parse(before.decode("utf-8-sig").replace("\r\n", "\n"))
        document.setdefault("protocol", settings.PROTOCOL)
        change(document)
        text = tomlkit.dumps(document).replace("\n", "\r\n" if b"\r\n" in before else "\n")
        after = text.encode("utf-8-sig" if before.startswith(BOM_UTF8) else "utf-8")
        # tomlkit can put a new table above dotted keys, which would then belong to it.
        if settings.parse_toml(after, file) != document.unwrap():
            raise HippoError(f"this change would move other keys in {file}; make it in an editor")
        if after != before:
            # A person's own config.toml may be a link into their dotfiles; a clone's file may not.
            write_atomic(file.resolve() if file == app.config_file else file, after)


def _file_for(app: Hippo, key: str) -> Path:
    path = key.split(".")
    if key in _SHARED:
        return settings_file(app.require_workspace_root())
    if key in _MACHINE or (len(path) == 3 and path[0] in _TABLE_KINDS):
        return app.config_file
    if path[0] in _TABLE_KINDS and len(path) == 2:
        raise HippoError(f"{key} is a table; name one of its settings, as in {key}.NAME")
    near = get_close_matches(key.lower(), [*_MACHINE, *_SHARED], n=1)
    hint = f"did you mean {near[0]}?" if near else "see `hippo config show`"
    raise HippoError(f"no setting is named {key!r}; {hint}")


def _own_value(app: Hippo, key: str, words: Sequence[str]) -> Any:
    shape = (_MACHINE | _SHARED)[key]
    value = _parse(key, words, _JSON_TYPES.get(shape))
    if not shape.accepts(value):
        raise HippoError(f"{key} must be {shape.description}, not {' '.join(words)!r}")
    if key in _PROVIDER_CHOICES:
        for name in value if isinstance(value, list) else [value]:
            # Only a warning, since its plugin may be installed next.
            with app.as_warning():
                kind = _PROVIDER_CHOICES[key]
                app.plugins.configured(kind, name, _tables(app, kind))
    if key == "model" and "model_command" in settings.read_toml(app.config_file):
        app.warn("model_command outranks it; run `hippo config unset model_command`")
    return _absolute(value) if key in _FOLDER_SETTINGS else value


def _tables(app: Hippo, kind: ProviderKind) -> dict[str, Any]:
    """Read from the file, since `config set` must work while another setting is wrong."""
    tables = settings.read_toml(app.config_file).get(PROVIDER_TABLES[kind])
    found = tables.items() if isinstance(tables, dict) else ()
    return {name: table for name, table in found if isinstance(table, dict)}


def _provider_value(app: Hippo, key: str, words: Sequence[str]) -> Any:
    table, name, setting = key.split(".")
    kind = _TABLE_KINDS[table]
    if kind == "models" and setting == BACKEND_KEY and name not in app.plugins.names(kind):
        return app.plugins.select(kind, " ".join(words) or name).name
    provider, _ = app.plugins.configured(kind, name, _tables(app, kind))
    known = provider.settings_schema.get("properties", {})
    described = known.get(setting)
    value = _parse(key, words, described.get("type") if isinstance(described, dict) else None)
    # A table is filled one key at a time, so a key that is still missing is no error yet.
    for error in settings_errors(f"{table}.{name}", provider, {setting: value}):
        if "is a required property" not in error:
            raise HippoError(f"{error}; its settings are: {', '.join(known) or 'none'}")
    return value


def _parse(key: str, words: Sequence[str], wanted: str | None) -> Any:
    """The words as JSON or else as the JSON type that is `wanted`."""
    typed = " ".join(words)
    try:
        value = json.loads(typed)
    except (ValueError, RecursionError):
        value = typed
    if value is None:
        raise HippoError(f"a setting cannot be null; use `hippo config unset {key}`")
    if wanted == "string":
        return value if isinstance(value, str | list | dict) else typed
    if wanted != "array" or not isinstance(value, str) or typed.startswith(("[", "{")):
        return value
    if len(words) > 1:
        return list(words)
    if key in (*_FOLDER_SETTINGS, "required_notes") or os.path.isfile(value):
        return [value]  # A space in a path separates nothing.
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
