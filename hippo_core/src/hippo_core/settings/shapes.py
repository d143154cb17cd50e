"""What a setting accepts. Plain checks, since every agent's hook reads the settings."""

import posixpath
import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple


class Shape(NamedTuple):
    description: str
    """Completes "NAME must be"."""
    accepts: Callable[[Any], object]
    typed_as: Literal["string", "array"] | None = None
    """What `hippo config set` makes of words that are not JSON."""
    paths: Literal["machine", "workspace"] | None = None
    """If it holds paths, whose: `config set` makes a machine's absolute."""

    def tidied(self, value: Any) -> Any:
        if self.paths != "workspace":
            return value
        if isinstance(value, list):
            return list(map(self.tidied, value))
        return posixpath.normpath(value.replace("\\", "/"))


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and value.strip() != "" and not set(value) & set("\0\r\n")


def _is_list(value: Any, accepts: Callable[[Any], bool] = _is_text) -> bool:
    return isinstance(value, list) and all(map(accepts, value))


def _is_inside(value: Any) -> bool:
    if not _is_text(value) or re.match(r"[/\\~]|[A-Za-z]:", value):
        return False
    return not {"..", ".git", ".hippo"} & set(re.split(r"[/\\]", value.lower()))


def _is_markdown(value: Any) -> bool:
    return _is_inside(value) and value.lower().endswith(".md")


def _is_table(value: Any, accepts: Callable[[Any], bool]) -> bool:
    return isinstance(value, dict) and all(map(accepts, value.values()))


_A_LIST = 'a list such as ["a", "b"]'

TEXT = Shape("text", _is_text, "string")
NAME = Shape("a name, not an email address", lambda v: _is_text(v) and "@" not in v)
LIST = Shape(_A_LIST, _is_list, "array")
FILLED = Shape('a list that is not empty, such as ["a"]', lambda v: v and _is_list(v), "array")
COUNT = Shape("a whole number above 0", lambda v: type(v) is int and v > 0)
FLAG = Shape("true or false", lambda v: isinstance(v, bool))
TABLES = Shape("a table for each provider", lambda v: _is_table(v, lambda t: isinstance(t, dict)))

PLACE = Shape("text", _is_text, "string", "machine")
FOLDERS = Shape(_A_LIST, _is_list, "array", "machine")
ROOTS = Shape(
    "a list of folders, or a table of such lists by source",
    lambda v: _is_list(v) or _is_table(v, _is_list),
    "array",
    "machine",
)

FOLDER = Shape("a relative path that stays inside the workspace", _is_inside, "string", "workspace")
NOTE = Shape(
    "a relative path to a .md file inside the workspace", _is_markdown, "string", "workspace"
)
PATHS = Shape(
    'a list of files, folders and globs inside the workspace, such as ["README.md", "docs"]',
    lambda v: _is_list(v, lambda entry: _is_text(entry) and _is_inside(entry.removeprefix("!"))),
    "array",
    "workspace",
)
NOTES = Shape(
    "a list of .md paths inside the workspace",
    lambda v: _is_list(v, _is_markdown),
    "array",
    "workspace",
)
