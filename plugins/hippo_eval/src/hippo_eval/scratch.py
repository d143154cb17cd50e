"""Lays a set's history out on a scratch machine, as Claude Code would have written it."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from hippo_core.app import Hippo
from hippo_core.clock import format_time
from hippo_core.errors import HippoError
from hippo_core.testing import Scratch, scratch_machine
from hippo_eval.filler import filler
from hippo_eval.sets import LabelledSet, Session, note_path
from hippo_recall.hookspecs import hippo_meaning

_NOW = datetime(2026, 6, 15, 18, tzinfo=UTC)
# The caps that count are the user's, which their own meter holds.
_UNCAPPED = {"max_model_calls": 10**6, "max_model_tokens": 10**12}

Place = tuple[str, int]
"""A turn's session and ordinal."""


@contextmanager
def searching_as(user: Hippo | None, notes: dict[str, str]) -> Iterator[Scratch]:
    """A scratch machine with the user's meaning search, if they have turned it on."""
    meaning = user.plugins.first(hippo_meaning, user) if user else None
    settings = meaning.scratch_settings() if meaning else {}
    with scratch_machine(notes, now=_NOW) as scratch:
        scratch.configure(**_UNCAPPED, **settings)
        yield scratch
        # Recall goes on by words alone after a warning, and the figure would be mislabelled.
        for warning in scratch.warnings:
            raise HippoError(f"the measurement is void: {warning}")


@contextmanager
def machine_with(
    labelled: LabelledSet, project: str, search_as: Hippo | None = None
) -> Iterator[Scratch]:
    """Every session of the set, with `project` as the workspace."""
    notes = {note_path(name): text for name, text in labelled.notes_of(project).items()}
    with searching_as(search_as, notes) as scratch:
        total = 0
        for number, session in enumerate(labelled.session):
            cwd = scratch.root
            if session.project != project:
                cwd = scratch.root.with_name("elsewhere") / session.project
            turns = ((role, text) for role, _, text in _turns(labelled, session))
            hours = 4 + 8 * (1 - number / len(labelled.session))
            start = _NOW - timedelta(days=session.days_ago, hours=hours)
            total += write_transcript(scratch, session.id, cwd, start, turns)
        ingest_all(scratch, total)
        for session in labelled.session:
            if session.project == project and session.notes:
                scratch.declare(session.id, notes=[note_path(name) for name in session.notes])
        yield scratch


def turn_places(labelled: LabelledSet) -> dict[str, Place]:
    """By label."""
    return {
        label: (session.id, ordinal)
        for session in labelled.session
        for ordinal, (_, label, _) in enumerate(_turns(labelled, session))
        if label
    }


def ingest_all(scratch: Scratch, written: int) -> None:
    """Labels are positions, so a turn that went missing would falsify every figure."""
    if (read := scratch.ingest()) != written:
        cause = next(iter(scratch.warnings), "check that Claude Code's source is installed")
        raise HippoError(f"only {read:,} of the set's {written:,} turns were read; {cause}")


def _turns(labelled: LabelledSet, session: Session) -> Iterator[tuple[str, str | None, str]]:
    notes = labelled.notes_of(session.project)
    topics = sorted(set(re.findall(r"\w{5,}", " ".join(notes.values()).lower())))
    for number, (role, label, text) in enumerate(session.lines()):
        if role == "filler":
            work = filler(f"{session.id} {number}", int(text), topics)
            yield from ((who, None, said) for who, said in work)
        elif role == "read":
            yield "read", None, note_path(text)
            yield "output", label, notes[text]
        else:
            yield role, label, text


def write_transcript(
    scratch: Scratch, id: str, cwd: Path, start: datetime, turns: Iterable[tuple[str, str]]
) -> int:
    """Takes roles and texts, and returns their number."""
    lines, call = [], ""
    for ordinal, (role, text) in enumerate(turns):
        call = f"{id}-call-{ordinal}" if role in ("run", "read") else call
        speaker = "assistant" if role in ("agent", "run", "read") else "user"
        record = {
            "type": speaker,
            "uuid": f"{id}-{ordinal}",
            "sessionId": id,
            "cwd": str(cwd),
            "timestamp": format_time(start + timedelta(seconds=ordinal)),
            "isMeta": role == "system",
            "message": {"role": speaker, "content": [_block(role, text, call)]},
        }
        lines.append(f"{json.dumps(record)}\n")
    (scratch.transcripts / f"set-{id}.jsonl").write_text("".join(lines), encoding="utf-8")
    return len(lines)


def _block(role: str, text: str, call: str) -> dict[str, Any]:
    if role in ("run", "read"):
        tool, key = ("Bash", "command") if role == "run" else ("Read", "file_path")
        return {"type": "tool_use", "id": call, "name": tool, "input": {key: text}}
    if role in ("output", "error"):
        failed = role == "error"
        return {"type": "tool_result", "tool_use_id": call, "content": text, "is_error": failed}
    return {"type": "text", "text": text}
