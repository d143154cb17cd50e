"""Reads TOML that anyone may have written, and edits it with its comments and layout kept."""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hippo_core.errors import HippoError
from hippo_core.files import encoding_of, read_within, write_atomic
from hippo_core.records import PROTOCOL, check_version

_MAX_MEBIBYTES = 1
_MAX_KEY_PARTS = 64
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+"""


def load_toml(text: str) -> dict[str, Any]:
    """Raises `ValueError`. Alone, `tomllib` needs gigabytes for 64 KiB of one dotted key."""
    long_key = rf"(?m)(?:^|[{{,])[ \t\[]*+(?:{_KEY_PART}){{{_MAX_KEY_PARTS}}}"
    if text.count(".") >= _MAX_KEY_PARTS and re.search(long_key, text):
        raise ValueError(f"a key has over {_MAX_KEY_PARTS} parts")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def parse_toml(data: bytes, name: object) -> dict[str, Any]:
    """The values of one of hippo's own files. Raises `HippoError`."""
    try:
        values = load_toml(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise HippoError(f"{name} is not valid UTF-8 TOML; save it as UTF-8") from None
    except ValueError as error:
        raise HippoError(f"{name} is not valid UTF-8 TOML: {error}; correct it") from None
    check_version(values.get("protocol", PROTOCOL), PROTOCOL, name)
    return values


def read_toml(file: Path) -> dict[str, Any]:
    return parse_toml(read_within(file, _MAX_MEBIBYTES), file) if file.is_file() else {}


def edit_toml(file: Path, change: Callable[[Any], object]) -> None:
    import tomlkit

    before = read_within(file, _MAX_MEBIBYTES) if file.exists() else b""
    parse_toml(before, file)
    document = tomlkit.parse(before.decode("utf-8-sig").replace("\r\n", "\n"))
    document.setdefault("protocol", PROTOCOL)
    change(document)
    text = tomlkit.dumps(document).replace("\n", "\r\n" if b"\r\n" in before else "\n")
    after = text.encode(encoding_of(before))
    # tomlkit can put a new table above dotted keys, which would then belong to it.
    if parse_toml(after, file) != document.unwrap():
        raise HippoError(f"this change would move other keys in {file}; make it in an editor")
    if after != before:
        write_atomic(file, after)
