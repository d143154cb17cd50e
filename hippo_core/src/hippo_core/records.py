"""How frozen records become versioned JSON files, and back."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

import attrs

from hippo_core.clock import format_time, parse_time
from hippo_core.errors import HippoError
from hippo_core.settings import PROTOCOL
from hippo_core.storage import Store

_Record = TypeVar("_Record")


class ImpossibleError(ValueError):
    """Raised by a record for a value that hippo never writes. It does not quote the value."""


class DamagedError(HippoError):
    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path} is damaged ({cause}); restore it or remove it")


def plain(value: Any) -> Any:
    """A record as JSON values. A field named `pass_` becomes the key `pass`."""
    if attrs.has(type(value)):
        return {
            f.name.rstrip("_"): plain(getattr(value, f.name)) for f in attrs.fields(type(value))
        }
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return format_time(value) if isinstance(value, datetime) else value


def dump(record: object) -> bytes:
    values = {"protocol": PROTOCOL, **plain(record)}
    return (json.dumps(values, indent=2, ensure_ascii=False) + "\n").encode()


def load(
    kind: type[_Record], store: Store, path: str, *, max_bytes: int | None = None
) -> _Record | None:
    """The record at `path`, or None if there is no file. A damaged one raises `HippoError`."""
    data = store.read(path)
    if data is None:
        return None
    if max_bytes and len(data) > max_bytes:
        raise DamagedError(path, f"over {max_bytes >> 20} MiB")
    from cattrs import BaseValidationError, transform_error

    try:
        values = json.loads(data)
        if not isinstance(values, dict):
            raise ValueError("not an object")
        if values.get("protocol", PROTOCOL) != PROTOCOL:
            raise HippoError(f"{path} is in the format {values['protocol']!r:.40}; upgrade hippo")
        record: _Record = _converter().structure(values, kind)
    except BaseValidationError as error:
        cause = transform_error(error, format_exception=_cause)[0]
    except (ValueError, RecursionError) as error:
        cause = str(error)
    else:
        return record
    raise DamagedError(path, cause)


@attrs.frozen
class _AnyRecord:
    pass


def refuse_newer(store: Store, path: str) -> None:
    """Call this before replacing a record that you have not loaded."""
    with suppress(DamagedError):
        load(_AnyRecord, store, path)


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


@cache
def _converter() -> Any:
    from cattrs import Converter
    from cattrs.gen import make_dict_structure_fn, override

    converter = Converter()
    for kind in (str, int):
        converter.register_structure_hook(kind, _exactly)
    converter.register_structure_hook(datetime, lambda text, _: parse_time(text))

    def renaming(kind: type[Any]) -> Any:
        renames: dict[str, Any] = {
            f.name: override(rename=f.name.rstrip("_")) for f in attrs.fields(kind)
        }
        return make_dict_structure_fn(kind, converter, **renames)

    converter.register_structure_hook_factory(attrs.has, renaming)
    return converter
