"""Finds a change's text where it stands now, after moves, renames and flags, and takes it out."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from attrs import evolve

from hippo_core.errors import HippoError
from hippo_core.gate import flags, journal, outline, pieces, renaming, splicing
from hippo_core.gate.ledger import Anchor, Ledger, Piece, Proposal, Receipt
from hippo_core.gate.searching import Searched
from hippo_core.workspace import Workspace


class Found(NamedTuple):
    note: str
    piece: Piece
    """As it reads now."""
    place: tuple[int, int]


class _Made(NamedTuple):
    note: str
    piece: Piece
    stands: bool


class Follower:
    """Writes nothing: what it takes out is missing from its own `texts` only."""

    def __init__(self, workspace: Workspace, ledger: Ledger) -> None:
        self._workspace, self._ledger = workspace, ledger
        self.texts: dict[str, str | None] = {}
        self._searched: dict[str, Searched] = {}
        self._homes: dict[str, list[str]] = {}
        self._renames: dict[str, list[tuple[str, str]]] = {}

    def searched(self, note: str, text: str) -> Searched:
        """The note's present text, prepared once for all the changes that are looked for in it."""
        if note not in self._searched or self._searched[note].text != text:
            self._searched[note] = Searched(text)
        return self._searched[note]

    def text(self, note: str) -> str | None:
        if note not in self.texts:
            self.texts[note] = journal.note_text(self._workspace, note)
        return self.texts[note]

    @cached_property
    def _reshapings(self) -> list[_Made]:
        """The moves, renames, new headings and new final line ends that ever landed."""
        standing = {receipt.id for receipt, _ in self._ledger.standing()}
        return [
            _Made(proposal.note, piece, receipt.id in standing)
            for receipt, proposal in self._ledger.history()
            if receipt.applied and receipt.verdict == "confirm"
            for piece in pieces.parts(proposal, receipt)
            if piece.edit in ("move", "rename") or piece.anchor.opened or _ended_last_line(piece)
        ]

    @cached_property
    def _moves(self) -> dict[str, list[str]]:
        """The notes to which text has gone from each."""
        moves = defaultdict(list)
        for source, piece, stands in self._reshapings:
            if piece.edit == "move":
                was, to = (source, piece.moved_to) if stands else (piece.moved_to, source)
                moves[was].append(to)
        return moves

    @cached_property
    def _moved_text(self) -> Searched:
        return Searched("\0".join(m.piece.old for m in self._reshapings if m.piece.edit == "move"))

    def homes(self, note: str) -> list[str]:
        """The note, and those to which text has gone from it, also when a move was reverted."""
        if note not in self._homes:
            homes, seen = [note], {note}
            for home in homes:
                new = [to for to in dict.fromkeys(self._moves.get(home, ())) if to not in seen]
                homes.extend(new)
                seen.update(new)
            self._homes[note] = homes
        return self._homes[note]

    def find(self, note: str, piece: Piece) -> Found | None:
        """Where the piece's surroundings fit best."""
        found = []
        for home in self.homes(note) if piece.edit and piece.kind != "create" else [note]:
            text = self.text(home) if home == note else self._other_text(home)
            if text is None:
                continue
            searched = self.searched(home, text)
            for wording in self._wordings(note, piece):
                if piece.edit == "append":
                    wording = evolve(wording, new=searched.with_marks(wording.new))
                if place := pieces.locate(searched, wording):
                    fit = splicing.likeness(text, place, piece.anchor)
                    # Alike words in another note are the change's only in its surroundings.
                    if home == note or piece.kind == "append" or self._was_moved(wording, fit):
                        found.append((fit, Found(home, wording, place)))
                    break
        return max(found, key=lambda item: item[0])[1] if found else None

    def _was_moved(self, piece: Piece, fit: int) -> bool:
        is_sure = fit >= pieces.SURE_FIT or flags.is_flag(piece.old, piece.new)
        return is_sure or bool(self._moves and self._moved_text.occurrences(piece.new))

    def _other_text(self, note: str) -> str | None:
        with suppress(HippoError):
            return self.text(note) if self._workspace.is_markdown(note) else None
        return None

    def _wordings(self, note: str, piece: Piece) -> Iterator[Piece]:
        """A lesson stays itself when a name in or around it is replaced everywhere."""
        yield piece
        for names in self._renames_around(note) if piece.edit in ("append", "replace") else ():
            anchor = piece.anchor
            if not any(names[0] in text for text in (piece.new, anchor.before, anchor.after)):
                continue
            new, before, after = (
                renaming.renamed(text, *names) for text in (piece.new, anchor.before, anchor.after)
            )
            anchor = evolve(anchor, before=before, after=after)
            # A replacement that brought in the name is undone only after the rename.
            if piece.kind == "append" or new == piece.new:
                piece = evolve(piece, new=new, anchor=anchor)
                yield piece

    def _renames_around(self, note: str) -> list[tuple[str, str]]:
        if note not in self._renames:
            homes = set(self.homes(note))
            renames = (
                (later.old, later.new)
                for home, later, stands in self._reshapings
                # A note may have given its text back, with the names that it got there.
                if stands and later.edit == "rename" and not homes.isdisjoint(self.homes(home))
            )
            self._renames[note] = list(dict.fromkeys(renames))
        return self._renames[note]

    def take_out(self, receipt: Receipt, proposal: Proposal) -> list[str] | None:
        """The notes that held the change. None, with nothing taken, if a part of it is gone."""
        parts, earlier = pieces.parts(proposal, receipt), dict(self.texts)
        notes, missing = [], []
        for piece in reversed(parts):
            if piece.kind == "create":
                continue
            found = self.find(proposal.note, piece)
            if found and (piece.edit != "move" or (found := self._moved_back(found))):
                self._remove(found, proposal.note)
                notes.append(found.note)
            elif not (len(parts) > 1 and pieces.is_stamp(piece.old, piece.new)):
                missing.append(piece)
        if notes and all(self.went_with_its_line(proposal.note, piece) for piece in missing):
            return list(dict.fromkeys(notes))
        if not missing:
            return [proposal.note]
        self.texts = earlier
        return None

    def went_with_its_line(self, note: str, piece: Piece) -> bool:
        """Whether it is a name or a mark of which the notes have nothing left."""
        texts = (self._other_text(home) or "" for home in self.homes(note))
        if piece.edit == "rename":
            return not any(renaming.places(text, piece.new, piece.old) for text in texts)
        mark = flags.added_mark(piece.old, piece.new)
        return mark is not None and not any(mark in text for text in texts)

    def _moved_back(self, link: Found) -> Found | None:
        """All that the new note says by now takes the link's place, so that no edit is lost."""
        note = link.piece.moved_to
        text = splicing.plain(self._other_text(note) or "")
        for receipt, proposal in self._ledger.standing(note):
            opening = pieces.parts(proposal, receipt)[0]
            if proposal.kind == "create" and text.startswith(opening.new):
                self.texts[note] = opening.new
                said = text.removeprefix(opening.new).strip("\n")
                nothing = Piece("", link.piece.new, Anchor(0, "\n"), "append")
                return link._replace(piece=evolve(link.piece, old=said) if said else nothing)
        return None

    def _remove(self, found: Found, first_note: str) -> None:
        before = self.text(found.note) or ""
        text = splicing.remove(before, found.place, found.piece)
        for note, piece, _ in self._reshapings if found.piece.kind == "append" else ():
            if piece.anchor.opened and note in (found.note, first_note):
                text = self._without_emptied(note, before, text, piece.anchor.opened)
        if found.piece.kind == "append" and not before[found.place[1] :].strip():
            text = self._ending_as_before(found.note, text)
        self.texts[found.note] = text

    def _ending_as_before(self, note: str, text: str) -> str:
        """A final line end that came with one append goes with whichever is the last to go."""
        bare = text.removesuffix("\n").removesuffix("\r")
        last_lines = (
            piece.anchor.before.rpartition("\n")[2]
            for home, piece, _ in self._reshapings
            if home == note and _ended_last_line(piece)
        )
        return bare if bare.endswith(tuple(last_lines)) else text

    def _without_emptied(self, note: str, before: str, text: str, opened: str) -> str:
        """A heading that hippo made goes with the last text that was meant to stand under it."""
        line = opened.lstrip("\n")
        was, now = (outline.find_heading(each, line) for each in (before, text))
        # A section that moved has given its name to the title of a note.
        if not (was and now) or now.level == 1:
            return text
        left = outline.section_text(text, now)
        if left == outline.section_text(before, was):
            return text
        for receipt, proposal in self._ledger.standing(note):
            for piece in pieces.parts(proposal, receipt):
                if piece.kind == "append" and not piece.heading:
                    left = left.replace(piece.new, "", 1)
        if left.strip():
            return text
        end = len(text[: now.end].rstrip("\r\n"))
        heading = Piece("", line, Anchor(0, opened.removesuffix(line), "\n\n"), "append")
        return splicing.remove(text, (now.start, end), heading)


def _ended_last_line(piece: Piece) -> bool:
    anchor = piece.anchor
    return piece.edit == "append" and not anchor.after and anchor.before[-1:] not in ("", "\n")
