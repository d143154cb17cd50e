"""Reads each note into what the catalog says about it. Nothing leaves here unredacted."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from hippo_catalog.adding import PLACEHOLDER, TEMPLATE_HEADINGS
from hippo_catalog.config import Classifier, Config
from hippo_catalog.escaping import visible_line
from hippo_catalog.roots import Root
from hippo_core.errors import HippoError
from hippo_core.notes import (
    Note,
    Templates,
    as_date,
    as_text,
    decode_note,
    front_matter_values,
    lines,
)
from hippo_core.redaction import redact
from hippo_core.text import one_line

_HEADING = re.compile(r"#{1,3}[ \t]+(\S.*)")
_NOT_PROSE = re.compile(r"[#>|]|<!--|(?:[-*+]|\d+[.)])(?:\s|$)|[-*_= ]{3,}$")
_NAMED_DATES = (
    re.compile(r"(\d{4})-(\d\d)-(\d\d)"),
    re.compile(r"(?<!\d)(20\d\d)(\d\d)(\d\d)(?!\d)"),
)
_MONTH_AND_DAY = re.compile(r"(?<!\d)(\d\d)(\d\d)(?!\d)")
_SCORED_CHARACTERS = 800


class Entry(NamedTuple):
    pack: str
    date: str
    type: str
    name: str
    title: str
    bytes: int
    gist: str
    note: Note
    description: str
    """`written`, `placeholder` or `missing`."""

    @property
    def row(self) -> dict[str, Any]:
        return dict(zip(COLUMNS, self, strict=False))


COLUMNS = Entry._fields[:7]


def read_entries(root: Root, config: Config, report: Callable[[str], None]) -> list[Entry]:
    """Newest first. `report` gets a line for each note that is skipped or only partly read."""
    reader, entries = _Reader(root, config, report), []
    for path in root.note_paths():
        try:
            entries.append(reader.entry(path))
        except HippoError as error:
            report(redact(str(error)))
    return sorted(entries, key=lambda entry: (entry.date, entry.name), reverse=True)


class _Reader:
    def __init__(self, root: Root, config: Config, report: Callable[[str], None]) -> None:
        self._root, self._config, self._report = root, config, report
        self._packs, self._classifier = config.all_packs, Classifier(config)
        self._templates = Templates(root.read)

    def entry(self, path: str) -> Entry:
        if not path.isprintable() and re.search(r"[\0-\x1f\x7f-\x9f\u2028\u2029]", path):
            raise HippoError(f"{path!r} has a control character in its name; rename it")
        if redact(path) != path:
            raise HippoError(
                f"{path} has a secret or bytes that are no text in its name; rename it"
            )
        if (data := self._root.read(path)) is None:
            raise HippoError(f"{path} is no file; remove it")
        note = decode_note(path, data)
        try:
            keys = front_matter_values(note)
        except ValueError as error:
            keys = {}
            if note not in self._templates:
                self._report(redact(f"{path}: {error}"))
        metadata = keys["metadata"] if isinstance(keys.get("metadata"), dict) else {}
        # As a whole and before any cut, since part of a secret no longer looks like one.
        name, body = self._root.name_of(path), redact(note.body)
        description = _clean(keys.get("description"))
        state = "written" if description else "missing"
        if PLACEHOLDER.match(description):
            description, state = "", "placeholder"
        title = one_line(_heading(body) or _title_from(note.name), 160)
        gist = one_line(description or _first_prose(body), self._config.gist_clamp)
        pack = as_text(metadata.get("pack"))
        if pack not in self._packs:
            opening = TEMPLATE_HEADINGS.sub("", body[: 2 * _SCORED_CHARACTERS])
            texts = (name, as_text(keys.get("name")) or "", title, gist)
            pack = self._classifier.best_pack("\n".join((*texts, opening[:_SCORED_CHARACTERS])))
        kind = one_line(_clean(metadata.get("type")) or _clean(keys.get("type")), 40)
        day = self._date(note, keys).isoformat()
        return Entry(str(pack), day, kind, name, title, len(data), gist, note, state)

    def _date(self, note: Note, keys: dict[str, Any]) -> date:
        for pattern in _NAMED_DATES:
            for parts in pattern.findall(note.name):
                with suppress(ValueError):
                    return date(*map(int, parts))
        for key in ("date", "updated", "created"):
            if (written := as_text(keys.get(key))) and (day := as_date(written)):
                return day
        seconds = (self._root.folder / note.path).stat().st_mtime
        changed = datetime.fromtimestamp(seconds, UTC).astimezone().date()
        for month, day_of_month in reversed(_MONTH_AND_DAY.findall(note.name)):
            with suppress(ValueError):
                return date(changed.year, int(month), int(day_of_month))
        return changed


def _clean(value: object) -> str:
    text = as_text(value)
    return visible_line(redact(text)) if text else ""


def _heading(body: str) -> str:
    for line, code in lines(body):
        if not code and (heading := _HEADING.match(line)) and not TEMPLATE_HEADINGS.match(line):
            return visible_line(heading[1])
    return ""


def _title_from(stem: str) -> str:
    return visible_line(re.sub(r"\d{4}-\d\d-\d\d|[-_]", " ", stem)) or stem


def _first_prose(body: str) -> str:
    prose = (line.strip() for line, code in lines(body) if not code)
    return visible_line(next((line for line in prose if line and not _NOT_PROSE.match(line)), ""))
