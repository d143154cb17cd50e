"""Changes one setting in place, keeping the file's comments and layout."""

import json
import os
import shlex
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from hippo_core import settings
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.plugins import KIND_NAMES, ProviderKind, settings_errors
from hippo_core.settings import BACKEND_KEY, PROVIDER_TABLES
from hippo_core.workspace import settings_file

_TABLE_KINDS = {PROVIDER_TABLES[kind]: kind for kind in KIND_NAMES}
_PROVIDER_CHOICES: dict[str, ProviderKind] = {
    "model": "models",
    "reviewer_model": "models",
    "reader_model": "models",
    "index": "indexes",
    "store": "stores",
    "reviewers": "reviewers",
    "extra_reviewers": "reviewers",
}


def set_setting(app: Hippo, key: str, words: Sequence[str]) -> Path:
    """Set `key` from what a person typed, JSON or plain words, and return the file."""
    root, path = _root_for(app, key), key.split(".")
    value = _provider_value(app, key, words) if len(path) > 1 else _own_value(app, key, words)

    def change(table: Any) -> None:
        for name in path[:-1]:
            if not isinstance(table.get(name), Mapping):
                table.pop(name, None)
                table[name] = {} if isinstance(table, InlineTable) else tomlkit.table()
            table = table[name]
        table[path[-1]] = value

    return _edit(app, root, change)


def unset_setting(app: Hippo, key: str) -> Path:
    """Remove a setting, a provider's table, or a key that is in a file by mistake."""
    path = key.split(".")
    setting = app.declared_settings.get(key)
    if path[0] in settings.read_toml(app.config_file):
        root = None
    elif setting is None and key in _shared_values(app):
        root = app.require_workspace_root()
    else:
        root = _root_for(app, key)
    return _edit(app, root, lambda document: _remove(document, path))


def _shared_values(app: Hippo) -> Mapping[str, Any]:
    return settings.read_toml(settings_file(app.workspace_root)) if app.workspace_root else {}


def _remove(table: MutableMapping[str, Any], path: Sequence[str]) -> None:
    inner = table.get(path[0])
    if len(path) > 1 and isinstance(inner, MutableMapping):
        _remove(inner, path[1:])
        if inner:
            return
    table.pop(path[0], None)


def _root_for(app: Hippo, key: str) -> Path | None:
    """The workspace whose file has the key, or None for the machine's."""
    path = key.split(".")
    if setting := app.declared_settings.get(key):
        return app.require_workspace_root() if setting.is_shared else None
    if len(path) == 3 and path[0] in _TABLE_KINDS:
        return None
    if path[0] in _TABLE_KINDS and len(path) == 2:
        raise HippoError(f"{key} is a table; name one of its settings, as in {key}.NAME")
    near = get_close_matches(key.lower(), app.declared_settings, n=1)
    hint = f"did you mean {near[0]}?" if near else "see `hippo config show`"
    raise HippoError(f"no setting is named {key!r}; {hint}")


def _edit(app: Hippo, root: Path | None, change: Callable[[Any], None]) -> Path:
    app.edit_settings(change, root)
    return settings_file(root) if root else app.config_file


def _own_value(app: Hippo, key: str, words: Sequence[str]) -> Any:
    shape = app.declared_settings[key].shape
    value = _parse(key, words, shape.typed_as, is_path=bool(shape.paths))
    if not shape.accepts(value):
        raise HippoError(f"{key} must be {shape.description}, not {' '.join(words)!r}")
    if key in _PROVIDER_CHOICES:
        for name in value if isinstance(value, list) else [value]:
            # Only a warning, since its plugin may be installed next.
            with app.as_warning():
                kind = _PROVIDER_CHOICES[key]
                app.providers.configured(kind, name, _tables(app, kind))
    if key == "model" and "model_command" in settings.read_toml(app.config_file):
        app.warn("model_command outranks it; run `hippo config unset model_command`")
    return _absolute(value) if shape.paths == "machine" else value


def _tables(app: Hippo, kind: ProviderKind) -> dict[str, Any]:
    """Read from the file, since `config set` must work while another setting is wrong."""
    tables = settings.read_toml(app.config_file).get(PROVIDER_TABLES[kind])
    found = tables.items() if isinstance(tables, dict) else ()
    return {name: table for name, table in found if isinstance(table, dict)}


def _provider_value(app: Hippo, key: str, words: Sequence[str]) -> Any:
    table, name, setting = key.split(".")
    kind = _TABLE_KINDS[table]
    if kind == "models" and setting == BACKEND_KEY and name not in app.providers.names(kind):
        return app.providers.select(kind, " ".join(words) or name).name
    provider, _ = app.providers.configured(kind, name, _tables(app, kind))
    known = provider.settings_schema.get("properties", {})
    described = known.get(setting)
    value = _parse(key, words, described.get("type") if isinstance(described, dict) else None)
    # A table is filled one key at a time, so a key that is still missing is no error yet.
    for error in settings_errors(f"{table}.{name}", provider, {setting: value}):
        if "is a required property" not in error:
            raise HippoError(f"{error}; its settings are: {', '.join(known) or 'none'}")
    return value


def _parse(key: str, words: Sequence[str], wanted: str | None, *, is_path: bool = False) -> Any:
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
    if is_path or os.path.isfile(value):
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
