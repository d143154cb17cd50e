"""The front matter keys that hippo reads."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import Any, NamedTuple

from hippo_core.notes.note import Note

_MAX_CHARACTERS = 256 * 1024
_OPENED = re.compile(r"\ufeff?---[ \t]*\r?\n\w+:")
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
    if not note.front_matter and _OPENED.match(note.text):
        return FrontMatter(problems=("front matter is never closed; end it with a `---` line",))
    try:
        values = _mapping(note.front_matter)
    except ValueError as error:
        return FrontMatter(problems=(f"front matter {error}",))
    metadata = values.get("metadata")
    nested_type = metadata.get("type") if isinstance(metadata, dict) else None
    kind = _text(values.get("type")) or _text(nested_type)
    written = {key: _text(values.get(key)) for key in ("updated", "review_after")}
    dates = {key: _date(text) for key, text in written.items() if text}
    return FrontMatter(
        type=kind and kind.lower(),
        status=_text(values.get("status")),
        description=_text(values.get("description")),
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


def _mapping(text: str) -> dict[str, Any]:
    if not text.strip():
        return {}
    if len(text) > _MAX_CHARACTERS:
        raise ValueError(f"is over {_MAX_CHARACTERS >> 10} KiB")
    import yaml

    try:
        # The base loader leaves every value as text, so `no` and `007` stay what they are.
        values = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" on line {mark.line + 2}" if mark else ""
        cause = getattr(error, "problem", None) or "nested too deeply or unreadable"
        raise ValueError(f"is not valid YAML{where}: {cause}") from None
    if not isinstance(values, dict | None):
        raise ValueError("is not a list of `key: value` lines")
    return {str(key).lower(): value for key, value in (values or {}).items()}


def _text(value: object) -> str | None:
    text = value.strip() if isinstance(value, str) else ""
    return None if text.lower() in ("", "~", "null") else text


def _texts(value: object) -> tuple[str, ...]:
    return tuple(filter(None, map(_text, value if isinstance(value, list) else [value])))


def _date(text: str) -> date | None:
    """Any spelling that has one meaning; 01/02/2026 has two."""
    year_first = re.match(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)", text)
    if year_first:
        with suppress(ValueError):
            return date(*map(int, year_first.groups()))
    for spelling in _SPELLED_DATES:
        with suppress(ValueError):
            return datetime.strptime(re.sub(r"[-,.\s]+", " ", text), spelling).date()  # noqa: DTZ007
    return None
