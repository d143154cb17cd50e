"""Traces a note's lines to the changes that wrote them, and changes to their evidence."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from hippo_core.errors import HippoError
from hippo_core.gate import pieces, splicing
from hippo_core.gate.changes import digest
from hippo_core.gate.ledger import Anchor, Citation, Ledger, Proposal, Receipt
from hippo_core.history import find_turn
from hippo_core.notes import Note
from hippo_core.sessions import all_shared
from hippo_core.sessions.sharing import cited_record
from hippo_core.storage import Index
from hippo_core.text import one_line
from hippo_core.workspace import Workspace


class Quoted(NamedTuple):
    citation: Citation
    origin: str | None
    quote: str | None
    """None where the evidence is on someone else's machine, or was forgotten."""


class Traced(NamedTuple):
    lines: list[int]
    """Counted from 1."""
    receipt: Receipt
    proposal: Proposal


def quoted_evidence(
    index: Index, workspace: Workspace, proposal: Proposal, receipt: Receipt | None
) -> Iterator[Quoted]:
    for number, citation in enumerate(proposal.evidence):
        try:
            origin, text = _cited(index, workspace, citation)
        except HippoError:  # A teammate may cite what cannot be a session.
            origin, text = None, ""
        if citation.id and citation.text_hash == digest(proposal.new):
            text = proposal.new  # a plugin's record, copied whole
        quote = text[slice(*citation.span)] if citation.span else text
        shared = receipt.quotes[number : number + 1] if receipt else ()
        yield Quoted(citation, origin, one_line(quote, 600) or next(iter(shared), None))


def _cited(index: Index, workspace: Workspace, citation: Citation) -> tuple[str | None, str]:
    if citation.kind == "turn" and citation.session and citation.ordinal is not None:
        turn = find_turn(index, citation.session, citation.ordinal)
        return (turn.origin, turn.text) if turn else (None, "")
    if citation.kind == "handoff" and citation.session:
        # A session that goes on gets a new handoff, in which the span would point at other words.
        for handoff in _handoffs(workspace, citation.session):
            if handoff and citation.text_hash == digest(handoff):
                return "agent", handoff
    return None, ""


def _handoffs(workspace: Workspace, session: str) -> Iterator[str | None]:
    """An owner cites a handoff by its session's id, and teammates by its shared name."""
    with suppress(HippoError):
        if record := cited_record(workspace, session):
            yield record.handoff
    for name, shared in all_shared(workspace, lambda _: None):
        if shared.session == session:
            yield shared.as_record(name).handoff


def trace(ledger: Ledger, note: Note) -> list[Traced]:
    """The standing changes whose text is still in the note, in the note's order."""
    traced = [
        Traced(lines, receipt, proposal)
        for receipt, proposal in ledger.standing(note.path)
        if (lines := _lines(note.text, receipt, proposal))
    ]
    return sorted(traced, key=lambda item: item.lines[0])


def _lines(text: str, receipt: Receipt, proposal: Proposal) -> list[int]:
    parts = pieces.parts(proposal, receipt.anchor)
    return sorted({line for part, anchor in parts for line in _lines_of(text, part, anchor)})


def _lines_of(text: str, proposal: Proposal, anchor: Anchor) -> list[int]:
    lines = [line.strip() for line in text.split("\n")]
    place = splicing.locate(text, proposal.new, proposal.kind, anchor) if proposal.new else None
    if place:
        first, last = (text.count("\n", 0, at) + 1 for at in (place[0], place[1] - 1))
        return [number for number in range(first, last + 1) if lines[number - 1]]
    # Someone edited part of it; the lines that they left are still the change's.
    written = {line.strip() for line in proposal.new.split("\n")} - set(proposal.old.split("\n"))
    return [
        n for n, line in enumerate(lines, 1) if line and line in written and lines.count(line) == 1
    ]
