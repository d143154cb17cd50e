"""Reads TOML that anyone may have written."""

import re
import tomllib
from typing import Any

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
