"""Points an unpacked home at the folders where its projects are now."""

import json
import sqlite3
from collections.abc import Iterable, MutableMapping, MutableSequence
from contextlib import closing
from pathlib import Path
from typing import Any

import tomlkit

from hippo_backup.manifest import NewerError
from hippo_core.files import write_atomic

ARCHIVE = "history/archive.sqlite"

_DATABASE_VERSION = 1
_DATABASES = {
    ARCHIVE: (
        "UPDATE sessions SET cwd = moved(cwd), project = moved(project) WHERE NOT elsewhere",
        "UPDATE OR REPLACE mentions SET target = moved(target) WHERE target != moved(target)",
    ),
    "memories.db": (
        "UPDATE memories SET source = 'shared:' || moved(substr(source, 8)) "
        "WHERE source LIKE 'shared:%'",
    ),
}
_JSON_FILES = ("keys.json", "recipients.json", "postgres/machine.json")


class Moves:
    def __init__(self, pairs: Iterable[tuple[Path, Path]]) -> None:
        """The old folders were on another machine, so this one's links say nothing about them."""
        moves = {str(old.expanduser()): str(new.expanduser().resolve()) for old, new in pairs}
        self._innermost_first = sorted(moves.items(), reverse=True)

    def __bool__(self) -> bool:
        return bool(self._innermost_first)

    def __call__(self, value: Any) -> Any:
        """A path as it is now. Any other value stays as it is."""
        for old, new in self._innermost_first:
            if isinstance(value, str) and f"{value}/".startswith(f"{old}/"):
                return new + value[len(old) :]
        return value


def relocate(home: Path, moves: Moves) -> None:
    """Raises `NewerError`, or `ValueError` for a file that is damaged. Turns keep their words."""
    for name, statements in _DATABASES.items():
        if (home / name).exists():
            _update(home / name, statements if moves else (), moves)
    if not moves:
        return
    for file in filter(Path.exists, (home / name for name in _JSON_FILES)):
        values = _moved(json.loads(file.read_bytes()), moves)
        write_atomic(file, json.dumps(values, indent=2).encode())
    if (file := home / "config.toml").exists():
        document = tomlkit.parse(file.read_text("utf-8-sig"))
        write_atomic(file, tomlkit.dumps(_moved(document, moves)).encode())


def _update(file: Path, statements: Iterable[str], moves: Moves) -> None:
    try:
        with closing(sqlite3.connect(file)) as database, database:
            if database.execute("PRAGMA user_version").fetchone()[0] > _DATABASE_VERSION:
                raise NewerError
            database.create_function("moved", 1, moves, deterministic=True)
            for statement in statements:
                database.execute(statement)
    except sqlite3.DatabaseError as error:
        raise ValueError(f"{file.name}: {error}") from error


def _moved(value: Any, moves: Moves) -> Any:
    """Edits in place and only what differs, which keeps a TOML file's comments."""
    if isinstance(value, MutableMapping):
        for key in [key for key in value if moves(key) != key]:
            value[moves(key)] = value.pop(key)
        places: Iterable[Any] = list(value)
    elif isinstance(value, MutableSequence):
        places = range(len(value))
    else:
        return moves(value)
    for place in places:
        old = value[place]
        if (new := _moved(old, moves)) is not old:
            value[place] = new
    return value
