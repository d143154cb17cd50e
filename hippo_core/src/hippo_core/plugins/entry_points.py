"""The installed entry points, cached because a scan costs several interpreter starts."""

import json
import os
import sys
import zlib
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from hippo_core.files import write_atomic


class EntryPoint(NamedTuple):
    group: str
    name: str
    target: str
    distribution: str
    version: str

    def load(self) -> Any:
        module, _, attribute = self.target.partition(":")
        loaded = import_module(module)
        return getattr(loaded, attribute) if attribute else loaded


def installed_entry_points(home: Path) -> list[EntryPoint]:
    """Every entry point in a `hippo.` group."""
    # `hippo` and `python -m hippo_cli` search different folders, so each has a cache of its own.
    cache = home / "cache" / f"entry-points-{zlib.crc32(ascii(sys.path).encode()):08x}.json"
    # Installing or removing a distribution changes its folder's modification time.
    stamp = [[folder, os.stat(folder).st_mtime_ns] for folder in sys.path if os.path.isdir(folder)]
    with suppress(OSError, ValueError, LookupError, TypeError):
        cached = json.loads(cache.read_bytes())
        if cached["format"] == 1 and cached["stamp"] == stamp:
            return [EntryPoint(*row) for row in cached["found"]]
    found = _scan()
    if home.is_dir():
        with suppress(OSError):
            write_atomic(cache, json.dumps({"format": 1, "stamp": stamp, "found": found}).encode())
    return found


def _scan() -> list[EntryPoint]:
    from importlib.metadata import distributions

    found: set[EntryPoint] = set()
    for dist in distributions():
        # Any package may have damaged metadata, and most have nothing to do with hippo.
        with suppress(OSError, ValueError, TypeError):
            found |= {
                EntryPoint(point.group, point.name, point.value, f"{dist.name}", f"{dist.version}")
                for point in dist.entry_points
                if point.group.startswith("hippo.")
            }
    return sorted(found)
