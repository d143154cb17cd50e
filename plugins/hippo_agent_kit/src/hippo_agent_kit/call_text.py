"""For session sources: a tool call's arguments as text to search, and the files that they name."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any


def describe_call(subject: str, arguments: Mapping[str, Any]) -> str:
    """The command or path on a line of its own, then a line for each other argument."""
    return "\n".join([subject, *_lines("", arguments)] if subject else _lines("", arguments))


def _lines(name: str, value: Any) -> Iterator[str]:
    pending = [(name, value)]
    while pending:
        name, value = pending.pop()
        if isinstance(value, dict):
            pending += reversed(value.items())
        elif isinstance(value, list):
            pending += ((name, item) for item in reversed(value))
        elif value is not None:
            yield f"{name}: {value if isinstance(value, str) else str(value).lower()}"


def absolute_paths(paths: Iterable[object], cwd: str | None) -> tuple[str, ...]:
    """Relative paths are left out where the folder is not known."""
    joined = (os.path.join(cwd or "", path) for path in paths if path and isinstance(path, str))
    return tuple(dict.fromkeys(os.path.normpath(path) for path in joined if os.path.isabs(path)))
