"""The fixture cases in a pack's `tests/` folder."""

import json
from collections.abc import Collection, Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from hippo_core.clock import parse_time
from hippo_core.records import PROTOCOL
from hippo_packs.contents import Files, Finding, error
from hippo_packs.documents import TEXT, TEXTS, read_toml, table

_COUNTS = ("calls", "proposals", "validation_failures", "confirmed", "rejected", "applied")
_MAX_SPAN = timedelta(hours=23)
_LINE_KEYS = ("type", "sessionId", "timestamp", "message")

_SCHEMA = table(
    {"protocol": {"const": PROTOCOL}, "pass": TEXT},
    about=TEXT,
    session={"type": "array", "items": table({"id": TEXT}, tool=TEXT, notes=TEXTS, handoff=TEXT)},
    model=table({}, reply=TEXT, verdict={"enum": ["confirm", "reject"]}),
    expect=table(
        {},
        **{count: {"type": "integer", "minimum": 0} for count in _COUNTS},
        prompt_contains=TEXTS,
        prompt_excludes=TEXTS,
        note={"type": "array", "items": table({"path": TEXT}, contains=TEXTS, excludes=TEXTS)},
    ),
)


class Case(NamedTuple):
    name: str
    settings: dict[str, Any]
    """Its `case.toml`."""
    notes: Files
    transcripts: Files
    last_turn: datetime | None


def read_cases(files: Files, passes: Collection[str]) -> tuple[list[Case], list[Finding]]:
    cases, errors = [], list[Finding]()
    names = {path.split("/")[1] for path in files if path.startswith("tests/") and "/" in path[6:]}
    for name in sorted(names):
        folder = f"tests/{name}/"
        own = {p.removeprefix(folder): text for p, text in files.items() if p.startswith(folder)}
        case, problems = _read_case(name, own, passes)
        cases.append(case)
        errors += [problem._replace(file=folder + problem.file) for problem in problems]
    return cases, errors


def _read_case(name: str, files: Files, passes: Collection[str]) -> tuple[Case, list[Finding]]:
    notes, transcripts = (
        {path: text for path, text in files.items() if path.startswith(folder)}
        for folder in ("notes/", "transcripts/")
    )
    settings, errors = (
        read_toml("case.toml", files["case.toml"], _SCHEMA)
        if "case.toml" in files
        else ({}, [error("case.toml", "it is missing")])
    )
    if not errors:
        errors += [error("case.toml", fault) for fault in _unknown_names(settings, notes, passes)]
    times: list[datetime] = []
    for path, text in transcripts.items():
        try:
            times += _times(text)
        except ValueError as fault:
            errors.append(error(path, str(fault)))
    if times and max(times) - min(times) >= _MAX_SPAN:
        errors.append(error("transcripts", "the turns must span less than 23 hours"))
    return Case(name, settings, notes, transcripts, max(times, default=None)), errors


def _unknown_names(
    settings: dict[str, Any], notes: Files, passes: Collection[str]
) -> Iterator[str]:
    if settings["pass"] not in passes:
        yield f"pass: the pack has no pass {settings['pass']!r}"
    declared = [path for entry in settings.get("session", ()) for path in entry.get("notes", ())]
    expected = [entry["path"] for entry in settings.get("expect", {}).get("note", ())]
    for path in dict.fromkeys(declared + expected):
        if path not in notes:
            yield f"{path!r} is not one of the case's notes, whose paths start with notes/"


def _times(transcript: str) -> Iterator[datetime]:
    """When each turn took place. Raises `ValueError` at a line that a fixture may not have."""
    lines = [(n, line) for n, line in enumerate(transcript.split("\n"), 1) if line.strip()]
    records = [(number, _record(number, line)) for number, line in lines]
    if not records or records[0][1] != {"synthetic": True}:
        raise ValueError('the first line must be {"synthetic": true}')
    for number, record in records[1:]:
        if others := sorted(record.keys() - _LINE_KEYS):
            raise ValueError(f"line {number} has {others[0]!r}; use only {', '.join(_LINE_KEYS)}")
        try:
            yield parse_time(str(record.get("timestamp")))
        except ValueError:
            raise ValueError(f"line {number} needs a timestamp like 2026-03-14T09:00:00Z") from None


def _record(number: int, line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise ValueError(f"line {number} is not a JSON object")
    return record
