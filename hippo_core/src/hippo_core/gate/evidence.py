"""Looks up the evidence that a change cites."""

from attrs import evolve

from hippo_core.clock import format_time
from hippo_core.gate.changes import Evidence, RefusedError, digest
from hippo_core.gate.ledger import Citation
from hippo_core.history import find_turn
from hippo_core.redaction import redact
from hippo_core.review import Exhibit
from hippo_core.sessions.sharing import cited_record
from hippo_core.storage import Index, Turn
from hippo_core.text import find_quote
from hippo_core.workspace import Workspace


def exhibit(index: Index, workspace: Workspace, evidence: Evidence) -> tuple[Exhibit, Citation]:
    found = _source(index, workspace, evidence)
    span = None
    if evidence.quote and evidence.quote.strip():
        span = find_quote(found.text, evidence.quote)
        if span is None:
            raise RefusedError(f"the quote does not stand in {_name(evidence)}")
    if evidence.kind == "commit":  # Its subject, which the team has anyway.
        return found, Citation("commit", id=evidence.source, quote=found.text)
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
            raise RefusedError(f"{_name(evidence)} does not exist here, or is excluded")
        if not turn.is_original:
            raise RefusedError(f"{_name(evidence)} is system text, hippo's own output or a copy")
        return of_turn(turn)
    if evidence.kind == "handoff":
        record = cited_record(workspace, evidence.source)
        if record is None or not record.handoff:
            raise RefusedError(f"{_name(evidence)} does not exist")
        ended = format_time(record.ended) if record.ended else None
        return Exhibit("handoff", record.id, "agent", redact(record.handoff), ts=ended)
    if not evidence.text:
        raise RefusedError(f"{_name(evidence)} has no text")
    return Exhibit(evidence.kind, evidence.source, evidence.origin, redact(evidence.text))


def of_turn(turn: Turn) -> Exhibit:
    return Exhibit("turn", turn.session, turn.origin, turn.text, turn.ordinal, format_time(turn.ts))


def _name(evidence: Evidence) -> str:
    number = "" if evidence.ordinal is None else f" {evidence.ordinal}"
    return f"{evidence.kind}{number} of {evidence.source}"
