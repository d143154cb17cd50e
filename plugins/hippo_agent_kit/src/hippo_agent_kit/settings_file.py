"""Reads an agent's settings file, and changes values in it without harming what else it holds."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol

from hippo_core.errors import HippoError
from hippo_core.files import encoding_of, read_within, write_atomic

# Some agents keep prompt history in their settings.
_MAX_MEBIBYTES = 256

Keys = tuple[str, ...]
"""The way to a value, from the top level."""
Changes = dict[Keys, Any]
"""The new value at each place. None removes it, and each object that this leaves empty."""


class Format(Protocol):
    """A file's syntax, such as `json_text.Json`. Its methods raise `ValueError`."""

    @property
    def name(self) -> str: ...

    def parse(self, text: str) -> Any:
        """A blank text is an empty object."""

    def change(self, text: str, keys: Keys, value: Any) -> str:
        """Make one of `Changes` to a text that parses, and keep all other text as it is."""


class SettingsFile:
    """The file's `text` and `values` now; a missing file is empty. Failures are `HippoError`s.

    `SettingsFile(path, Json()).change({("servers", "hippo"): {"command": "hippo"}})`
    """

    def __init__(self, path: Path, format: Format) -> None:
        self.path, self._format, self._data = path, format, read_file(path)
        self.backup = Path(f"{path}.hippo-backup")
        try:
            self.text = self._data.decode("utf-8-sig")
            self.values = format.parse(self.text)
        except UnicodeDecodeError:
            raise HippoError(f"{path} is not UTF-8; save it as UTF-8 and try again") from None
        except (ValueError, RecursionError) as error:
            raise HippoError(
                f"{path} is not valid {format.name} ({error}); correct it and try again"
            ) from None

    def get(self, keys: Keys, default: Any = None) -> Any:
        """The value at `keys`. Whatever stands on the way to it must be an object."""
        return self._find(self.values, keys, default)

    def change(self, changes: Changes) -> bool:
        """Write all of the changes after a backup, or none. Returns whether the file changed.

        A linked file stays linked. To see the new values, make a new `SettingsFile`.
        """
        text = self.text
        for keys, value in changes.items():
            if self.get(keys) != value:
                text = self._changed(text, keys, value)
        if text == self.text:
            return False
        data = text.encode(encoding_of(self._data), errors="backslashreplace")
        try:
            self.back_up()
            write_atomic(self.path.resolve(), data)
        except OSError as error:
            raise HippoError(
                f"cannot write {self.path} ({error.strerror}); make it writable"
            ) from None
        return True

    def remove_if_bare(self, header: Iterable[str] = ()) -> None:
        """Delete a file that has no comment and no key but these, and its backup. A link stays."""
        is_bare = self.values.keys() <= set(header) and "/" not in self.text
        if is_bare and not self.path.is_symlink():
            self.path.unlink(missing_ok=True)
            self.backup.unlink(missing_ok=True)

    def back_up(self) -> None:
        """Keep the bytes beside the file, as `NAME.hippo-backup`. This alone raises `OSError`."""
        if self._data:
            write_atomic(self.backup, self._data, mode=0o600)

    def _changed(self, text: str, keys: Keys, value: Any) -> str:
        try:
            changed = self._format.change(text, keys, value)
            old, new = self._format.parse(text), self._format.parse(changed)
            harmless = self._find(new, keys) == value and _without(new, keys) == _without(old, keys)
        except (HippoError, ValueError, RecursionError):
            harmless = False
        if not harmless:
            raise HippoError(
                f"cannot change {self.path} without touching other settings; "
                f"edit {'.'.join(keys)} in it by hand"
            )
        return changed

    def _find(self, value: Any, keys: Keys, default: Any = None) -> Any:
        for depth, key in enumerate(keys):
            if not isinstance(value, dict):
                place = ".".join(keys[:depth]) or "the top level"
                raise HippoError(f"{self.path}: {place} must be an object; correct it")
            if key not in value:
                return default
            value = value[key]
        return value


def read_file(path: Path) -> bytes:
    """The bytes of a file in an agent's folder; none if it is missing. Raises `HippoError`."""
    try:
        return read_within(path, _MAX_MEBIBYTES)
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise HippoError(f"cannot read {path} ({error.strerror}); make it readable") from None


def _without(values: dict[str, Any], keys: Keys) -> dict[str, Any]:
    """All but the value at `keys` and the objects that hold nothing else."""
    others = dict(values)
    inner = others.pop(keys[0], {})
    if keys[1:] and (left := _without(inner, keys[1:])):
        others[keys[0]] = left
    return others
