"""Finds the merge damage in a workspace's notes."""

import shlex
from collections import defaultdict
from collections.abc import Iterator

from hippo_core.gate import Follower, Ledger, Piece, Proposal, Receipt, parts
from hippo_core.notes import Note, read_notes
from hippo_core.providers import Finding
from hippo_core.workspace import Workspace
from hippo_dream.merges.damage import REPAIR, Damage
from hippo_dream.merges.front_matter import front_matter_damage
from hippo_dream.merges.markers import marked_conflicts
from hippo_dream.merges.replacements import replacement_damage, twin_sentences


class DamageFinder:
    def __init__(self, workspace: Workspace, ledger: Ledger) -> None:
        self._workspace = workspace
        self._standing: dict[str, list[tuple[Receipt, Proposal]]] = defaultdict(list)
        self._follower = Follower(workspace, ledger)
        for receipt, proposal in ledger.standing():
            for home in self._follower.homes(proposal.note):
                self._standing[home].append((receipt, proposal))

    def everywhere(self) -> Iterator[tuple[Note, Damage]]:
        # Lint names the notes that cannot be read.
        for note in read_notes(self._workspace, lambda _: None):
            yield from ((note, damage) for damage in self.within(note))

    def within(self, note: Note) -> Iterator[Damage]:
        rows, standing = note.text.split("\n"), self._standing[note.path]
        if conflicts := list(marked_conflicts(rows)):
            yield from conflicts  # Their two sides would look like every other kind of damage.
            return
        kept = " ".join(proposal.reason for _, proposal in standing if proposal.pass_ == REPAIR)
        named: set[int] = set()
        for damage in front_matter_damage(note, rows):
            named.update(damage.sides[1])
            yield damage
        edits = list(self._edits_in(note))
        for damage in (*replacement_damage(note, rows, edits), *twin_sentences(note, rows)):
            if named.isdisjoint(damage.sides[1]) and damage.mark(rows) not in kept:
                named.update(damage.sides[1])
                yield damage._replace(may_be_meant=True)

    def _edits_in(self, note: Note) -> Iterator[Piece]:
        self._follower.texts[note.path] = note.text
        for receipt, proposal in self._standing[note.path]:
            for piece in parts(proposal, receipt):
                if piece.edit and piece.new.strip():
                    found = self._follower.find(proposal.note, piece)
                    if (found.note if found else proposal.note) == note.path:
                        yield found.piece if found else piece


def advice(note: Note, damage: Damage) -> str:
    return f"{damage}; run `hippo repair {shlex.quote(note.path)}`"


def damage_findings(workspace: Workspace) -> Iterator[Finding]:
    ledger = Ledger(workspace.store, lambda _: None)  # Core's own checks name damaged records.
    for note, damage in DamageFinder(workspace, ledger).everywhere():
        what = advice(note, damage)
        yield Finding(note.path, damage.line, "problem" if damage.certain else "warn", what)
