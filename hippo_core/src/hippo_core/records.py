"""Stored records: frozen attrs classes as versioned JSON, and back."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NewType, TypeVar, get_origin

import attrs

from hippo_core.clock import format_time, parse_time
from hippo_core.errors import HippoError
from hippo_core.files import write_atomic

if TYPE_CHECKING:
    from hippo_core.storage import Store

PROTOCOL = "HIPPO_V1"
Version = str | int
"""A file gives `PROTOCOL` under the key `protocol`, or a number of its own under `version`."""
PathText = NewType("PathText", str)
"""A path on this machine. Unlike other text in a record, it need not be UTF-8."""

_RESTORE = "restore it or remove it"
_Record = TypeVar("_Record")


class ImpossibleError(ValueError):
    """Raised by a record for a value that hippo never writes. It does not quote the value."""


class DamagedError(HippoError):
    def __init__(self, name: object, cause: str, remedy: str = _RESTORE) -> None:
        super().__init__(f"{name} is damaged ({cause}); {remedy}")


class NewerFormatError(HippoError):
    """What a later hippo stored. Leave it untouched."""


def check_version(found: object, known: Version, name: object) -> None:
    """The one version check, also for formats that are not JSON. `name` says what was read."""
    if isinstance(known, str):
        is_newer = found != known
    elif isinstance(found, int):
        is_newer = found > known
    else:
        raise ValueError("it has no version")
    if is_newer:
        raise NewerFormatError(
            f"{name} is in the format {found!r:.40}, from a newer hippo; upgrade hippo"
        )


def plain(value: Any) -> Any:
    """A record as JSON values. A field named `pass_` becomes the key `pass`."""
    if attrs.has(type(value)):
        return {
            f.name.rstrip("_"): plain(getattr(value, f.name)) for f in attrs.fields(type(value))
        }
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | frozenset):
        return [plain(item) for item in value]
    return format_time(value) if isinstance(value, datetime) else value


def dump(record: object, version: Version = PROTOCOL, *, ensure_ascii: bool = False) -> bytes:
    """A record that holds a `PathText` needs `ensure_ascii`."""
    values = {_version_key(version): version, **plain(record)}
    return (json.dumps(values, indent=2, ensure_ascii=ensure_ascii) + "\n").encode()


def read_record(
    kind: type[_Record],
    data: bytes,
    name: object,
    *,
    version: Version = PROTOCOL,
    remedy: str = _RESTORE,
) -> _Record:
    """The one reader. Raises `NewerFormatError`, or `DamagedError` with `name` and `remedy`."""
    from cattrs import BaseValidationError, transform_error

    values = read_values(data, name, version=version, remedy=remedy)
    try:
        record: _Record = _converter().structure(values, kind)
    except BaseValidationError as error:
        cause = transform_error(error, format_exception=_cause)[0]
        raise DamagedError(name, cause, remedy) from None
    except (ValueError, RecursionError) as error:
        raise DamagedError(name, str(error), remedy) from None
    return record


def read_values(
    data: bytes, name: object, *, version: Version = PROTOCOL, remedy: str = _RESTORE
) -> dict[str, Any]:
    """The first half of `read_record`, where a quick command cannot wait for cattrs."""
    try:
        values = json.loads(data)
        if not isinstance(values, dict):
            raise ValueError("not an object")
        check_version(values.get(_version_key(version), PROTOCOL), version, name)
    except (ValueError, RecursionError) as error:
        raise DamagedError(name, str(error), remedy) from None
    return values


def _version_key(version: Version) -> str:
    return "protocol" if isinstance(version, str) else "version"


class RecordFile(Generic[_Record]):
    """One record in `$HIPPO_HOME`. `remedy` says what a person should do if it is damaged."""

    def __init__(self, kind: type[_Record], path: Path, version: Version, remedy: str) -> None:
        self._kind, self.path, self._version, self._remedy = kind, path, version, remedy

    def load(self, build: Callable[..., _Record] | None = None) -> _Record | None:
        """Where a quick command cannot wait for cattrs, `build` takes and checks the values."""
        try:
            data = self.path.read_bytes()
        except FileNotFoundError:
            return None
        version, remedy = self._version, self._remedy
        if build is None:
            return read_record(self._kind, data, self.path, version=version, remedy=remedy)
        values = read_values(data, self.path, version=version, remedy=remedy)
        values.pop(_version_key(version), None)
        try:
            return build(**values)
        except (AttributeError, TypeError, ValueError):
            raise DamagedError(self.path, "a value is wrong or missing", remedy) from None

    def save(self, record: _Record) -> None:
        write_atomic(self.path, dump(record, self._version, ensure_ascii=True), mode=0o600)


def load(
    kind: type[_Record], store: Store, path: str, *, max_bytes: int | None = None
) -> _Record | None:
    """The record at a workspace's `path`, or None if there is no file."""
    data = store.read(path)
    if data is None:
        return None
    if max_bytes and len(data) > max_bytes:
        raise DamagedError(path, f"over {max_bytes >> 20} MiB")
    return read_record(kind, data, path)


def refuse_newer(store: Store, path: str) -> None:
    """Call this before replacing a record that you have not loaded."""
    with suppress(DamagedError):
        read_values(store.read(path) or b"", path)


def load_all(
    kind: type[_Record], store: Store, folder: str, warn: Callable[[str], None]
) -> Iterator[_Record]:
    """The folder's records. A damaged one is a warning."""
    for path in store.walk(folder):
        try:
            record = load(kind, store, path)
        except HippoError as error:
            warn(str(error))
        else:
            if record:
                yield record


def _cause(error: BaseException, kind: type | None) -> str:
    from cattrs.v import format_exception

    return str(error) if isinstance(error, ImpossibleError) else format_exception(error, kind)


def _exactly(value: Any, kind: type) -> Any:
    """Left alone, cattrs would make text of a list, and a number of `true`."""
    if type(value) is not kind:
        raise TypeError
    if isinstance(value, str):
        value.encode()  # JSON can spell half a surrogate pair.
    return value


def _list_hook(kind: Any) -> Callable[[Any, Any], Any] | None:
    """Left alone, cattrs would make a list of a text's letters."""
    if get_origin(kind) not in (list, tuple):
        return None
    return lambda value, _: _converter().structure(_exactly(value, list), kind)


@cache
def _converter() -> Any:
    from cattrs import Converter
    from cattrs.gen import make_dict_structure_fn, override

    converter = Converter()
    for kind in (str, int):
        converter.register_structure_hook(kind, _exactly)
    converter.register_structure_hook(PathText, lambda text, _: os.fspath(text))
    converter.register_structure_hook(datetime, lambda text, _: parse_time(text))

    def renaming(kind: type[Any]) -> Any:
        renames: dict[str, Any] = {
            f.name: override(rename=f.name.rstrip("_"), struct_hook=_list_hook(f.type))
            for f in attrs.fields(attrs.resolve_types(kind))
        }
        return make_dict_structure_fn(kind, converter, **renames)

    converter.register_structure_hook_factory(attrs.has, renaming)
    return converter
