"""Looks up the evidence that a change cites, and builds the case that a reviewer sees."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from attrs import evolve

from hippo_core.clock import format_time
from hippo_core.gate.changes import Change, Evidence, RefusedError, digest
from hippo_core.gate.ledger import Citation
from hippo_core.gate.splicing import plain
from hippo_core.history import find_turn
from hippo_core.redaction import redact
from hippo_core.review import Case, Criteria, Exhibit
from hippo_core.sessions.sharing import cited_record
from hippo_core.storage import Index, Turn
from hippo_core.text import around, clip, find_quote
from hippo_core.workspace import Workspace

_EXHIBIT_CHARACTERS = 4000
_NOTE_CHARACTERS = 30_000
_NEXT_REMARKS = 4


def exhibit(index: Index, workspace: Workspace, evidence: Evidence) -> tuple[Exhibit, Citation]:
    found = _source(index, workspace, evidence)
    span = None
    if evidence.quote and evidence.quote.strip():
        span = find_quote(found.text, evidence.quote)
        if span is None:
            raise RefusedError(f"the quote does not stand in {_name(evidence)}")
    own = evidence.kind in ("turn", "handoff")
    session, id = (evidence.source, None) if own else (None, evidence.source)
    quote = found.text[slice(*span)] if span else None
    text_hash = None if evidence.kind == "turn" else digest(found.text)
    citation = Citation(evidence.kind, session, evidence.ordinal, id, span, text_hash)
    return evolve(found, quote=quote), citation


def _source(index: Index, workspace: Workspace, evidence: Evidence) -> Exhibit:
    if evidence.kind == "turn":
        turn = find_turn(
            index, evidence.source, -1 if evidence.ordinal is None else evidence.ordinal
        )
        if turn is None:
            raise RefusedError(f"{_name(evidence)} does not exist")
        if not turn.is_original:
            raise RefusedError(f"{_name(evidence)} is system text, hippo's own output or a copy")
        return _of_turn(turn)
    if evidence.kind == "handoff":
        record = cited_record(workspace, evidence.source)
        if record is None or not record.handoff:
            raise RefusedError(f"{_name(evidence)} does not exist")
        ended = format_time(record.ended) if record.ended else None
        return Exhibit("handoff", record.id, "agent", redact(record.handoff), ts=ended)
    if not evidence.text:
        raise RefusedError(f"{_name(evidence)} has no text")
    return Exhibit(evidence.kind, evidence.source, evidence.origin, redact(evidence.text))


def _of_turn(turn: Turn) -> Exhibit:
    return Exhibit("turn", turn.session, turn.origin, turn.text, turn.ordinal, format_time(turn.ts))


def _name(evidence: Evidence) -> str:
    number = "" if evidence.ordinal is None else f" {evidence.ordinal}"
    return f"{evidence.kind}{number} of {evidence.source}"


def build_case(
    index: Index,
    workspace: Workspace,
    change: Change,
    note_text: str,
    exhibits: Sequence[Exhibit],
    criteria: Criteria,
) -> Case:
    sessions = list(dict.fromkeys(e.source for e in exhibits if e.kind in ("turn", "handoff")))
    text = plain(redact(note_text))
    focus = max(text.find(change.old), 0) if change.old else len(text)
    focus = change.pieces[0].anchor.offset if change.pieces else focus
    return Case(
        note=change.note,
        note_text=around(text, focus, _NOTE_CHARACTERS),
        kind=change.kind,
        old=change.old,
        new=change.new,
        evidence=[_shortened(item, len(change.new)) for item in exhibits],
        aftermath=[item for id in sessions for item in _aftermath(index, id, exhibits)],
        sessions=[summary for id in sessions if (summary := _summary(workspace, id))],
        criteria=criteria,
    )


def as_one(cases: Sequence[Case]) -> Case:
    """One case for several that cite the same evidence, with each note's part under its path."""
    if len(cases) == 1:
        return cases[0]

    def joined(texts: Iterable[str]) -> str:
        parts = zip(cases, texts, strict=True)
        return "\n".join(f"==> {case.note} <==\n{text}" for case, text in parts if text)

    return evolve(
        max(cases, key=lambda case: len(case.new)),
        note=", ".join(case.note for case in cases),
        note_text=joined(case.note_text for case in cases),
        kind="create" if all(case.kind == "create" for case in cases) else "replace",
        old=joined(case.old for case in cases),
        new=joined(case.new for case in cases),
    )


def _shortened(item: Exhibit, room: int) -> Exhibit:
    limit = _EXHIBIT_CHARACTERS + room
    if not item.quote:
        return evolve(item, text=clip(item.text, limit))
    return evolve(item, text=around(item.text, item.text.find(item.quote), limit + len(item.quote)))


def _aftermath(index: Index, session: str, exhibits: Sequence[Exhibit]) -> Iterator[Exhibit]:
    cited = {e.ordinal for e in exhibits if e.source == session and e.ordinal is not None}
    later = index.turns(session, min(cited) + 1) if cited else ()
    remarks = [turn for turn in later if turn.origin == "human" and turn.ordinal not in cited]
    for turn in remarks[:_NEXT_REMARKS] + remarks[_NEXT_REMARKS:][-_NEXT_REMARKS:]:
        yield evolve(_of_turn(turn), text=clip(turn.text, 1000))


def _summary(workspace: Workspace, session: str) -> dict[str, Any] | None:
    record = cited_record(workspace, session)
    if record is None:
        return None
    return {
        "id": record.id,
        "task": record.task and redact(record.task),
        "notes_touched": list(record.notes_touched),
        "handoff": record.handoff and clip(redact(record.handoff), _EXHIBIT_CHARACTERS),
    }
