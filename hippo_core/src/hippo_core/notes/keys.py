"""The front matter keys that hippo reads."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from typing import Any, NamedTuple

from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_core.lazy import regex
from hippo_core.notes.note import Note
from hippo_core.workspace import Workspace

_MAX_CHARACTERS = 256 * 1024
_MAX_EXPANDED_CHARACTERS = 4 * _MAX_CHARACTERS
_MAX_DEPTH = 64
_TOO_DEEP = f"front matter is nested too deeply, over {_MAX_DEPTH} levels; flatten it"
# The loader recurses in C without a limit, so text long enough to nest deeply could crash it.
_SAFE_CHARACTERS = 2048
_DESCRIPTION = r"(?im)^(description:[ \t]+)(?![|>][-+\d]*\s*$)(\S.*(?:\n[ \t]+\S.*)*)"
_PLAIN_LINE = regex(r"(\w{1,99}): (\w[\w ,.;/()'`-]*(?<! ))")
_OPENED = regex(r"---[ \t]*\r?\n\w+:")
_SPELLED_DATES = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")


class FrontMatter(NamedTuple):
    type: str | None = None
    status: str | None = None
    description: str | None = None
    aliases: tuple[str, ...] = ()
    updated: date | None = None
    review_after: date | None = None
    sources: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()


def front_matter(note: Note) -> FrontMatter:
    """What can be read of it; the rest is in `problems`."""
    try:
        values = front_matter_values(note)
    except ValueError as error:
        return FrontMatter(problems=(str(error),))
    metadata = values.get("metadata")
    nested_type = metadata.get("type") if isinstance(metadata, dict) else None
    kind = as_text(values.get("type")) or as_text(nested_type)
    written = {key: as_text(values.get(key)) for key in ("updated", "review_after")}
    dates = {key: as_date(text) for key, text in written.items() if text}
    return FrontMatter(
        type=kind and kind.lower(),
        status=as_text(values.get("status")),
        description=as_text(values.get("description")),
        aliases=_texts(values.get("aliases")),
        updated=dates.get("updated"),
        review_after=dates.get("review_after"),
        sources=_texts(values.get("sources")),
        problems=tuple(
            f"{key}: {written[key]!r} is not a clear date; write it like 2026-03-14"
            for key, day in dates.items()
            if day is None
        ),
    )


def front_matter_values(note: Note) -> dict[str, Any]:
    """Every top-level key, in lower case, with text, lists and mappings for values.

    Raises `ValueError` with the cause if the front matter cannot be read.
    """
    text = note.front_matter
    if not text and _OPENED.match(note.text):
        raise ValueError("front matter is never closed; end it with a `---` line")
    if not text.strip():
        return {}
    if len(text) > _MAX_CHARACTERS:
        raise ValueError(f"front matter is over {_MAX_CHARACTERS >> 10} KiB")
    try:
        values = _load(text)
    except ValueError:
        # A description is prose, in which people write colons and backticks without quoting.
        values = _load(re.sub(_DESCRIPTION, _quoted, text, count=1))
    if not isinstance(values, dict | None):
        raise ValueError("front matter is not a list of `key: value` lines")
    return {str(key).lower(): value for key, value in (values or {}).items()}


def _quoted(description: re.Match[str]) -> str:
    return description[1] + "'" + description[2].rstrip().replace("'", "''") + "'"


def _load(text: str) -> Any:
    # Importing PyYAML takes longer than starting Python, and most front matter is this plain.
    pairs = [_PLAIN_LINE.fullmatch(line) for line in text.rstrip("\n").split("\n")]
    if all(pairs):
        return {pair[1]: pair[2] for pair in pairs if pair}

    import yaml

    try:
        depth = 0
        for event in yaml.parse(text, yaml.CBaseLoader) if len(text) > _SAFE_CHARACTERS else ():
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_DEPTH:
                raise ValueError(_TOO_DEEP)
        # A base loader leaves every value as text, so `no` and `007` stay what they are.
        return _within_limits(yaml.load(text, yaml.CBaseLoader))
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" on line {mark.line + 2}" if mark else ""
        cause = getattr(error, "problem", None) or "it has a control character"
        raise ValueError(f"front matter is not valid YAML{where}: {cause}") from None


def _within_limits(values: Any) -> Any:
    """Aliases share their value, so a few lines can stand for more than any reader could visit."""
    size, waiting = 0, [(values, 0)]
    while waiting:
        value, depth = waiting.pop()
        size += len(value or "")
        if size > _MAX_EXPANDED_CHARACTERS:
            limit = f"{_MAX_EXPANDED_CHARACTERS >> 20} MiB"
            raise ValueError(f"front matter has aliases that expand to over {limit}; use fewer")
        if isinstance(value, list | dict):
            if depth == _MAX_DEPTH:
                raise ValueError(_TOO_DEEP)
            parts = (*value, *value.values()) if isinstance(value, dict) else value
            waiting += ((part, depth + 1) for part in parts)
    return values


def as_text(value: object) -> str | None:
    """A front matter value, if it is text and says something."""
    text = value.strip() if isinstance(value, str) else ""
    return None if text.lower() in ("", "~", "null") else text


def _texts(value: object) -> tuple[str, ...]:
    return tuple(filter(None, map(as_text, value if isinstance(value, list) else [value])))


def as_date(text: str) -> date | None:
    """Any spelling that has one meaning; 01/02/2026 has two."""
    year_first = re.match(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)", text)
    if year_first:
        with suppress(ValueError):
            return date(*map(int, year_first.groups()))
    for spelling in _SPELLED_DATES:
        with suppress(ValueError):
            return datetime.strptime(re.sub(r"[-,.\s]+", " ", text), spelling).date()  # noqa: DTZ007
    return None


def staleness(workspace: Workspace, keys: FrontMatter) -> Iterator[str]:
    """Signs that a note is out of date. A file's own time is none: cloning resets it."""
    if keys.review_after and keys.review_after < clock.now().date():
        yield f"review was due on {keys.review_after}"
    for source in keys.sources:
        if _is_gone(workspace, re.sub(r"(#.*|:[\d-]+)$", "", source)):
            yield f"its source {source} is gone"


def _is_gone(workspace: Workspace, source: str) -> bool:
    is_prose = " " in source and not re.search(r"\.\w+$", source)
    if is_prose or "://" in source or source.startswith("[[") or "*" in source:
        return False
    try:
        return not workspace.store.exists(posixpath.normpath(source))
    except HippoError:
        return False  # Outside the workspace, where hippo does not look.
