"""Makes the renames that the repository proves, through the gate."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import PurePosixPath

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.code import Drift
from hippo_core.gate import Evidence, Gate, Submission, name_places, parts, renamed_at
from hippo_core.notes import Note
from hippo_core.redaction import redact
from hippo_core.workspace import Workspace
from hippo_drift.selection import MARKDOWN

_Span = tuple[int, int]
_CODE_OR_ADDRESS = re.compile(r"(`+).+?\1|\]\([^)]*\)")


def fix(
    app: Hippo, workspace: Workspace, notes: Sequence[Note], drift: Sequence[Drift]
) -> dict[Drift, str]:
    """The receipt of each finding that was fixed. Why a rename was not made is a warning."""
    gate, texts = Gate(app, workspace), {note.path: note for note in notes}
    undone = {(piece.old, piece.new) for was in gate.ledger.reverted() for piece in parts(was)}
    by_line: dict[tuple[str, int], list[Drift]] = defaultdict(list)
    for found in drift:
        by_line[found.path, found.line].append(found)
    receipts: dict[Drift, str] = {}
    for rename in _renames(drift):
        first = rename[0]
        named = redact(f"`{first.name}` to `{first.now}`")
        if any((found.name, found.now) in undone for found in rename):
            app.warn(f"did not rename {named}: a person reverted that; edit or silence the lines")
            continue
        places: dict[str, dict[_Span, Drift]] = defaultdict(dict)
        for found in rename:
            if spans := _places(texts[found.path], found, by_line[found.path, found.line]):
                places[found.path] |= dict.fromkeys(spans, found)
            else:
                where = redact(f"`{found.name}` in {found.path}:{found.line}")
                app.warn(f"did not rename {where}: hippo does not edit there; change it by hand")
        if not places:
            continue
        made = [
            renamed_at(texts[path], [(*span, found.now or "") for span, found in spans.items()])
            for path, spans in places.items()
        ]
        reason = f"The code renamed {named}."
        changes = tuple(evolve(c, evidence=_evidence(first), reason=reason) for c, _ in made)
        outcome = gate.submit(Submission(changes, "drift", "fixed", maintained=True))
        if outcome.status != "applied":
            app.warn(f"did not rename {named}: {outcome.detail}")
            continue
        for (_, note), receipt in zip(made, outcome.receipts, strict=True):
            texts[note.path] = note
            receipts |= dict.fromkeys(places[note.path].values(), receipt)
    return receipts


def _renames(drift: Sequence[Drift]) -> list[list[Drift]]:
    """One rename is spelt in many ways: with its class, or as a link from another folder."""
    renames: dict[object, list[Drift]] = defaultdict(list)
    for found in drift:
        if found.now:
            old, new = (frozenset(re.findall(r"\w+", name)) for name in (found.name, found.now))
            renames[found.commit, old ^ new or found.name].append(found)
    return list(renames.values())


def _evidence(found: Drift) -> tuple[Evidence, ...]:
    if found.commit is None:
        return ()
    return (Evidence("commit", found.commit, text=redact(found.subject or found.commit)),)


def _places(note: Note, found: Drift, neighbours: Sequence[Drift]) -> list[_Span]:
    """Where the finding stands on its line, which may hold the same letters in another sense."""
    if not note.path.lower().endswith(MARKDOWN):
        return []
    starts = [0, *accumulate(len(line) + 1 for line in note.text.split("\n"))]
    first, last = starts[found.line - 1 : found.line + 1]

    def on_line(name: str, new: str = "") -> list[_Span]:
        return [span for span in name_places(note.text, name, new) if first <= span[0] < last]

    longer = [span for name in _longer_names(found, neighbours) for span in on_line(name)]
    spans = [span for span in on_line(found.name, found.now or "") if not _lies_in(span, longer)]
    spans = [span for span in spans if not _is_in_path(note.text, span, found)] or spans
    if re.fullmatch(r"[A-Z]?[a-z]+(?:[ -][a-z]+)*", found.name):  # In prose it is just English.
        code = [match.span() for match in _CODE_OR_ADDRESS.finditer(note.text, first, last)]
        spans = [span for span in spans if _lies_in(span, code)] or spans
    return spans


def _longer_names(found: Drift, neighbours: Sequence[Drift]) -> Iterator[str]:
    for other in neighbours:
        for name in filter(None, (other.name, other.now)):
            if found.name in name and found.name != name:
                yield name


def _lies_in(span: _Span, others: Sequence[_Span]) -> bool:
    return any(start <= span[0] and span[1] <= end for start, end in others)


def _is_in_path(text: str, span: _Span, found: Drift) -> bool:
    """Whether it is only a part of a path, as `jobs.py` is of `old/jobs.py`."""
    before, after = text[max(0, span[0] - 3) : span[0]], text[span[1] : span[1] + 12]
    suffixes = map(re.escape, {".md", PurePosixPath(found.file).suffix} - {""})
    goes_on = r"\w" if found.name.endswith("/") else rf"/\w|(?:{'|'.join(suffixes)})\b"
    return bool(re.search(r"(?:\w|\.\.)/$", before) or re.match(goes_on, after))
