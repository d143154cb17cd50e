"""Traces a note's lines to the changes that wrote them, and changes to their evidence."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from hippo_core.errors import HippoError
from hippo_core.gate import pieces
from hippo_core.gate.changes import digest
from hippo_core.gate.following import Follower
from hippo_core.gate.ledger import Citation, Ledger, Piece, Proposal, Receipt
from hippo_core.gate.searching import Searched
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


class Handoffs:
    """An owner cites a handoff by its session's id, and teammates by its shared name."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def of(self, session: str) -> Iterator[str | None]:
        with suppress(HippoError):
            if record := cited_record(self._workspace, session):
                yield record.handoff
        yield from self._shared.get(session, ())

    @cached_property
    def _shared(self) -> dict[str, list[str | None]]:
        found = defaultdict(list)
        for name, shared in all_shared(self._workspace, lambda _: None):
            found[shared.session].append(shared.as_record(name).handoff)
        return found


def quoted_evidence(
    index: Index, workspace: Workspace, proposal: Proposal, receipt: Receipt | None
) -> Iterator[Quoted]:
    return quotes(index, Handoffs(workspace), proposal, receipt)


def quotes(
    index: Index, handoffs: Handoffs, proposal: Proposal, receipt: Receipt | None
) -> Iterator[Quoted]:
    for number, citation in enumerate(proposal.evidence):
        try:
            origin, text = _cited(index, handoffs, citation)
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


def _cited(index: Index, handoffs: Handoffs, citation: Citation) -> tuple[str | None, str]:
    if citation.kind == "turn" and citation.session and citation.ordinal is not None:
        turn = find_turn(index, citation.session, citation.ordinal)
        return (turn.origin, turn.text) if turn else (None, "")
    if citation.kind == "handoff" and citation.session:
        # A session that goes on gets a new handoff, in which the span would point at other words.
        for handoff in handoffs.of(citation.session):
            if handoff and citation.text_hash == digest(handoff):
                return "agent", handoff
    return None, ""


def trace(workspace: Workspace, ledger: Ledger, note: Note) -> list[Traced]:
    """The standing changes whose text is in the note, also if moved there, in the note's order."""
    follower = Follower(workspace, ledger)
    follower.texts[note.path] = note.text
    standing = [(r, p) for r, p in ledger.standing() if note.path in follower.homes(p.note)]
    found = [
        _Part(order, piece, _lines(follower, note, proposal.note, piece))
        for order, (receipt, proposal) in enumerate(standing)
        for piece in pieces.parts(proposal, receipt)
        if piece.new
    ]
    lines: dict[int, set[int]] = defaultdict(set)
    for order, _, numbers in (*found, *_extended(found)):
        lines[order].update(numbers)
    traced = (Traced(sorted(ns), *standing[order]) for order, ns in lines.items() if ns)
    return sorted(traced, key=lambda item: (item.lines[0], item.receipt.id))


class _Part(NamedTuple):
    order: int
    """Its change's place in time."""
    piece: Piece
    lines: list[int]


def _extended(parts: Sequence[_Part]) -> Iterator[_Part]:
    """The lessons to which a later change has added, such as their reason, with its lines."""
    lessons = {
        n: p.piece.new for n, p in enumerate(parts) if p.piece.edit == "append" and not p.lines
    }
    added_to = {
        n: piece.old
        for n, (_, piece, lines) in enumerate(parts)
        if lines and piece.edit == "replace" and piece.old and piece.old.rstrip(".") in piece.new
    }
    pairs = [*_within(lessons, added_to), *(pair[::-1] for pair in _within(added_to, lessons))]
    for lesson, later in ((parts[one], parts[other]) for one, other in pairs):
        if later.order > lesson.order:
            yield lesson._replace(lines=later.lines)


def _within(parts: Mapping[int, str], wholes: Mapping[int, str]) -> Iterator[tuple[int, int]]:
    """The keys of each part and each whole that holds it."""
    keys, joined = list(wholes), Searched("\0".join(wholes.values()))
    ends = list(accumulate(len(whole) + 1 for whole in wholes.values()))
    for key, part in parts.items():
        for start, _ in joined.occurrences(part):
            yield key, keys[bisect_right(ends, start)]


def _lines(follower: Follower, note: Note, first_note: str, piece: Piece) -> list[int]:
    text = follower.searched(note.path, note.text)
    if found := follower.find(first_note, piece):
        start, end = found.place
        numbers = range(text.line_at(start), text.line_at(end - 1) + 1)
        return [n for n in numbers if found.note == note.path and text.lines[n - 1]]
    if piece.kind == "create" and first_note != note.path:
        return []
    # Someone edited part of it; the lines that they left are still the change's.
    written = {line.strip() for line in piece.new.split("\n")} - set(piece.old.split("\n"))
    return [text.unique_lines[line] for line in written if line in text.unique_lines]
