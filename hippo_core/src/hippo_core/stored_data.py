"""How a plugin declares what it stores, so that hippo can erase, back up and move it."""

from __future__ import annotations

import json
from collections.abc import (
    Callable,
    Collection,
    Iterable,
    Iterator,
    Mapping,
    MutableMapping,
    MutableSequence,
)
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hippo_core.files import write_atomic
from hippo_core.records import check_version, plain

if TYPE_CHECKING:
    from hippo_core.app import Hippo
    from hippo_core.storage import Store
    from hippo_core.workspace import Workspace

REPLACED = "replaced"
"""In the home: what `hippo restore --replace` moved out of its way."""
SEALED = "sealed"
"""In the home: fingerprints of secrets. A backup lacks them, or its finder could test guesses."""
KEPT_IN_BACKUP = ".hippo/kept/"
"""Where a backup has, among a workspace's files, what plugins store in its keep."""


class StoredData:
    """Subclass it and override what applies. Each method may be called again after a crash.

    A backup holds all of `$HIPPO_HOME`, of a workspace's keep and of its personal files,
    `.hippo/local/` among them, except what is declared to be rebuildable.
    """

    personal: Collection[str] = ()
    """Further paths below a workspace's `.hippo/` that stay out of git. A folder ends in `/`."""
    rebuildable: Collection[str] = ()
    """Those of `personal` that a backup leaves out."""
    rebuildable_in_home: Collection[str] = ()
    """The folders below `$HIPPO_HOME` that a backup leaves out, as shell patterns."""

    def __init_subclass__(cls) -> None:
        for name in ("personal", "rebuildable", "rebuildable_in_home"):
            if isinstance(getattr(cls, name), str):
                raise TypeError(f"{cls.__name__}.{name} must be a list of paths, not one string")

    def move_to_keep(self, workspace: Workspace) -> None:
        """Take a database of yours out of the work tree, if one is there. hippo copies none."""

    def knows_session(self, app: Hippo, session: str) -> bool:
        """Whether you hold something of this session, so that it can be forgotten unindexed."""
        return False

    def erase_sessions(self, app: Hippo, sessions: Collection[str]) -> None:
        """Erase what you recorded of these sessions, which a person is forgetting."""

    def made_from(
        self, app: Hippo, sessions: Collection[str], items: Mapping[str, str]
    ) -> Mapping[str, str]:
        """Your records that must go with these sessions and records, each as its id and text."""
        return {}

    def erase_items(self, app: Hippo, ids: Collection[str]) -> None:
        """Erase those of these records that are yours, and what you derived from the others."""

    def erase_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        """Pass every text that you keep through `clean`, and keep nothing of the old one."""

    def forget_text(self, app: Hippo, clean: Callable[[str], str]) -> None:
        """Before `erase_text`, if a person asked: also clean what that spares as the only copy."""

    def erase_derived(self, app: Hippo, sessions: Collection[str]) -> None:
        """Drop what you worked out from these sessions' turns, which are gone or have changed."""

    def relocate(self, home: Path, moves: Moves) -> None:
        """Point your files in `home`, an unpacked backup of `$HIPPO_HOME`, at the moved folders.

        It is called for every restore. Raise `records.NewerFormatError`, or `ValueError` for a
        damaged file, and nothing is restored.
        """

    def restoring(
        self, app: Hippo, home: Path, files: Collection[str]
    ) -> AbstractContextManager[object]:
        """Entered while `files` move from `home` into `$HIPPO_HOME`: lock, and then rebuild."""
        return nullcontext()


class Moves:
    """The folders that `hippo restore --moved` names. False if there is none."""

    def __init__(self, pairs: Iterable[tuple[Path, Path]]) -> None:
        # The old folders were on another machine, so this one's links say nothing about them.
        moves = {str(old.expanduser()): str(new.expanduser().resolve()) for old, new in pairs}
        self._innermost_first = sorted(moves.items(), reverse=True)

    def __bool__(self) -> bool:
        return bool(self._innermost_first)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        """Each old folder with its new one."""
        return iter(self._innermost_first)

    def __call__(self, value: Any) -> Any:
        """A path as it is now. Any other value stays as it is."""
        for old, new in self._innermost_first:
            if isinstance(value, str) and f"{value}/".startswith(f"{old}/"):
                return new + value[len(old) :]
        return value

    def within(self, value: Any) -> Any:
        """Move the paths in nested tables and lists, in place, which keeps a TOML's comments."""
        if isinstance(value, MutableMapping):
            for key in [key for key in value if self(key) != key]:
                value[self(key)] = value.pop(key)
            places: Iterable[Any] = list(value)
        elif isinstance(value, MutableSequence):
            places = range(len(value))
        else:
            return self(value)
        for place in places:
            old = value[place]
            if (new := self.within(old)) is not old:
                value[place] = new
        return value

    def in_json_file(self, file: Path) -> None:
        if self and file.exists():
            values = self.within(json.loads(file.read_bytes()))
            write_atomic(file, json.dumps(values, indent=2).encode())

    def in_database(self, connection: Any, name: str, version: int, *updates: str) -> None:
        """Check SQLite's `user_version`, run `updates`, which may call `moved(path)`, and close."""
        try:
            with closing(connection), connection:
                (found,) = connection.execute("PRAGMA user_version").fetchone()
                check_version(found, version, name)
                connection.create_function("moved", 1, self, deterministic=True)
                for update in updates if self else ():
                    connection.execute(update)
        except connection.DatabaseError as error:
            raise ValueError(f"{name}: {error}") from error


def clean_file(store: Store, path: str, clean: Callable[[str], str]) -> None:
    """For `erase_text`: pass a workspace's text file through `clean`, if it exists."""
    text = (store.read(path) or b"").decode(errors="surrogateescape")
    if (kept := clean(text)) != text:
        store.write(path, kept.encode(errors="surrogateescape"))


def holds_text(record: object, clean: Callable[[str], str]) -> bool:
    """For `erase_text`: whether `clean` would change any text in a record."""
    value = plain(record)
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return any(holds_text(part, clean) for part in parts)
    return isinstance(value, str) and clean(value) != value


class SessionFiles:
    """A file for each session, in a folder below `$HIPPO_HOME` for each version of its format."""

    def __init__(self, folder: str, version: str) -> None:
        self._folder, self._version = folder, version

    def of(self, app: Hippo, session: str) -> Path:
        from hashlib import sha256

        name = sha256(session.encode(errors="replace")).hexdigest()[:32]
        return app.home / self._folder / self._version / name

    def erase(self, app: Hippo, sessions: Iterable[str]) -> None:
        for session in sessions:
            for file in (app.home / self._folder).glob(f"*/{self.of(app, session).name}"):
                file.unlink(missing_ok=True)
