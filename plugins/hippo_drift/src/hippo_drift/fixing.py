"""Makes the renames that the repository proves, through the gate."""

import re
from collections import defaultdict
from collections.abc import Sequence

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.code import Drift
from hippo_core.gate import Evidence, Gate, Submission, parts, renamed_at
from hippo_core.notes import Note
from hippo_core.redaction import redact
from hippo_core.workspace import Workspace
from hippo_drift.finding import find
from hippo_drift.fixing_places import Place, places_of, swap_of


def fix(
    app: Hippo, workspace: Workspace, notes: Sequence[Note], drift: Sequence[Drift]
) -> dict[Drift, str]:
    """The receipt of each finding that was fixed. Why a rename was not made is a warning."""

    def check(texts: Sequence[Note]) -> Sequence[Drift]:
        found = find(app, workspace.root, texts)
        return found.drift if found else ()

    fixer, proven = _Fixer(app, workspace, notes), [found for found in drift if found.now]
    editable = [found for found in proven if workspace.is_markdown(found.path)]
    places = places_of({note.path: note for note in notes}, editable, check)
    for found in sorted(set(proven) - {place.found for place in places}, key=proven.index):
        where = redact(f"`{found.name}` in {found.path}:{found.line}")
        app.warn(f"did not rename {where}: hippo does not edit there; change it by hand")
    for rename in _renames(places):
        old, new = swap_of(rename[0].found)
        named = redact(f"`{old}` to `{new}`")
        if obstacle := fixer.make(rename, f"The code renamed {named}."):
            app.warn(f"did not rename {named}: {obstacle}")
    return fixer.receipts


class _Fixer:
    def __init__(self, app: Hippo, workspace: Workspace, notes: Sequence[Note]) -> None:
        self._gate, self._notes = Gate(app, workspace), {note.path: note for note in notes}
        reverted = self._gate.ledger.reverted()
        self._undone = {
            (piece.old, piece.new) for proposal in reverted for piece in parts(proposal)
        }
        self._made: dict[str, list[Place]] = defaultdict(list)
        self.receipts: dict[Drift, str] = {}

    def make(self, rename: Sequence[Place], reason: str) -> str | None:
        """As one change in all its files. Says what stood in the way, if anything did."""
        if any(swap_of(place.found) in self._undone for place in rename):
            return "a person reverted that; edit or silence the lines"
        by_path: dict[str, list[Place]] = {}
        for place in rename:
            path = place.found.path
            taken = (*self._made[path], *by_path.get(path, ()))
            if not any(other.start < place.end and place.start < other.end for other in taken):
                by_path.setdefault(path, []).append(place)
        if not by_path:
            return "another rename has changed its place; run `hippo drift` again"
        drafts = [renamed_at(self._notes[path], map(self._now, by_path[path])) for path in by_path]
        evidence = _evidence(rename[0].found)
        changes = tuple(evolve(change, evidence=evidence, reason=reason) for change, _ in drafts)
        outcome = self._gate.submit(Submission(changes, "drift", "fixed", maintained=True))
        if outcome.status != "applied":
            return outcome.detail
        for (_, note), receipt in zip(drafts, outcome.receipts, strict=True):
            self._notes[note.path] = note
            self._made[note.path] += by_path[note.path]
            self.receipts |= {p.found: receipt for p in rename if p.found.path == note.path}
        return None

    def _now(self, place: Place) -> tuple[int, int, str]:
        """Where earlier renames have moved it, and what to write there."""
        earlier = (swap_of(p.found) for p in self._made[place.found.path] if p.start < place.start)
        shift = sum(len(new) - len(old) for old, new in earlier)
        return place.start + shift, place.end + shift, swap_of(place.found)[1]


def _renames(places: Sequence[Place]) -> list[list[Place]]:
    """One rename is spelt in many ways, such as a path and a link from another folder."""
    renames: dict[object, list[Place]] = defaultdict(list)
    for place in places:
        old, new = (frozenset(re.findall(r"\w+", name)) for name in swap_of(place.found))
        renames[place.found.commit, old ^ new or old].append(place)
    return list(renames.values())


def _evidence(found: Drift) -> tuple[Evidence, ...]:
    if found.commit is None:
        return ()
    return (Evidence("commit", found.commit, text=redact(found.subject or found.commit)),)
