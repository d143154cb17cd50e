"""Traces a note's lines to the changes that wrote them, and changes to their evidence."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from hippo_core.errors import HippoError
from hippo_core.gate import pieces
from hippo_core.gate.changes import digest
from hippo_core.gate.following import Follower
from hippo_core.gate.ledger import Citation, Ledger, Piece, Proposal, Receipt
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
        # Code keeps its lines, since each of a diff has its own sign.
        quote = citation.quote or one_line(
            text[slice(*citation.span)] if citation.span else text, 600
        )
        shared = receipt.quotes[number : number + 1] if receipt else ()
        yield Quoted(citation, origin, quote or next(iter(shared), None))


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


def trace(workspace: Workspace, ledger: Ledger, note: Note) -> list[Traced]:
    """The standing changes whose text is in the note, also if moved there, in the note's order."""
    follower = Follower(workspace, ledger)
    follower.texts[note.path] = note.text
    traced, later = [], list[tuple[Piece, list[int]]]()
    for receipt, proposal in reversed(ledger.standing()):
        if note.path in follower.homes(proposal.note):
            parts = (piece for piece in pieces.parts(proposal, receipt) if piece.new)
            found = [
                (piece, _lines(follower, note, proposal.note, piece) or _extended(piece, later))
                for piece in parts
            ]
            later += found
            lines = {n for _, numbers in found for n in numbers}
            traced += [Traced(sorted(lines), receipt, proposal)] if lines else []
    return sorted(traced, key=lambda item: (item.lines[0], item.receipt.id))


def _extended(lesson: Piece, later: Sequence[tuple[Piece, list[int]]]) -> list[int]:
    """The lines of a lesson to which a later change has added, such as its reason."""
    return [
        number
        for piece, lines in later
        if (lesson.edit, piece.edit) == ("append", "replace")
        and (piece.old in lesson.new or lesson.new in piece.old)
        and piece.old.rstrip(".") in piece.new
        for number in lines
    ]


def _lines(follower: Follower, note: Note, first_note: str, piece: Piece) -> list[int]:
    lines = [line.strip() for line in note.text.split("\n")]
    if found := follower.find(first_note, piece):
        start, end = found.place
        first, last = (note.text.count("\n", 0, at) + 1 for at in (start, end - 1))
        return [n for n in range(first, last + 1) if found.note == note.path and lines[n - 1]]
    if piece.kind == "create" and first_note != note.path:
        return []
    # Someone edited part of it; the lines that they left are still the change's.
    written = {line.strip() for line in piece.new.split("\n")} - set(piece.old.split("\n"))
    return [
        n for n, line in enumerate(lines, 1) if line and line in written and lines.count(line) == 1
    ]
