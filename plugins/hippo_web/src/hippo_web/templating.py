"""The templates' environment."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from hippo_core import clock, verdicts
from hippo_core.redaction import redact
from hippo_core.text import one_line
from hippo_web.handling import Visit

rendering: ContextVar[Visit] = ContextVar("rendering")
"""The visit being answered, for imported macros, which do not see a template's values."""


def segment(text: str) -> str:
    return quote(text, safe="", errors="replace")


def note_url(path: str) -> str:
    """The page of the note at this workspace path."""
    return f"/notes/{quote(path, errors='replace')}"


def session_url(id: str, turn: int | None = None) -> str:
    return f"/sessions/{segment(id)}" + ("" if turn is None else f"?turn={turn}")


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"


def sentence(message: str) -> str:
    """An error's line as a page shows it."""
    first = message.partition(" ")[0]
    text = message[:1].upper() + message[1:] if first.isalpha() and first != "hippo" else message
    return text if text.endswith((".", "?", "!")) else f"{text}."


FILTERS: dict[str, Callable[..., Any]] = {
    "age": clock.age,
    "counted": counted,
    "local_time": clock.local_time,
    "note_url": note_url,
    "one_line": one_line,
    "redact": redact,
    "segment": segment,
    "sentence": sentence,
    "session_url": session_url,
}


@cache
def environment(folder: Path | None = None) -> Environment:
    """With the dashboard's templates and, given a page's folder, that page's."""
    folders = filter(None, (Path(__file__).parent, folder))
    templates = Environment(
        loader=FileSystemLoader([each / "templates" for each in folders]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(FILTERS)
    templates.globals["verdicts"] = verdicts
    templates.globals["page_link"] = lambda number: rendering.get().link(page=number)
    return templates
