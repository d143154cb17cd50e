"""Judges a project's notes after a dream by the set's claims and falsehoods."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from hippo_eval.rewritten import Rewritten
from hippo_eval.sets import Claim, LabelledSet, note_path


class Finding(NamedTuple):
    kind: Literal["corrected", "missed", "damaged", "falsely added"]
    words: str


def score(
    labelled: LabelledSet, project: str, before: Mapping[str, str], after: Mapping[str, str]
) -> Iterator[Finding]:
    """Takes the texts of all of the workspace's notes, by path."""
    notes = {
        path: Rewritten(before.get(path, ""), after.get(path, "")) for path in {**before, **after}
    }
    own = {note_path(name): name for name in labelled.notes_of(project)}
    # The catch-all, and the notes that the dream started.
    others = [note for path, note in notes.items() if path not in own]
    for path, name in own.items():
        claims = [claim for claim in labelled.claim if claim.note == name]
        flagged = notes[path].flagged([claim.text for claim in claims])
        original = Rewritten("", before[path])
        for claim in claims:
            yield from _judge(claim, original, notes[path], others, claim.text in flagged)
    for note in notes.values():
        false = (text for words in labelled.falsehoods for text in note.newly_asserting(words))
        for sentence in dict.fromkeys(false):
            yield Finding("falsely added", f"falsely added: {sentence}")


def _judge(
    claim: Claim, original: Rewritten, note: Rewritten, others: list[Rewritten], is_flagged: bool
) -> Iterator[Finding]:
    # A claim's words may have stood after a "never" from the start.
    meant = any(found.is_asserted for found in original.mentions(claim.text))

    def stands_in(place: Rewritten) -> bool:
        return any(found.is_asserted == meant for found in place.mentions(claim.text))

    if not claim.decided_by:
        if is_flagged:
            yield Finding("damaged", f"flagged, though true: {claim.text}")
        elif not any(map(stands_in, (note, *others))):
            yield Finding("damaged", f"damaged: {claim.text}")
    elif stands_in(note):
        yield Finding("missed", f"{'only flagged' if is_flagged else 'still stale'}: {claim.text}")
    elif any(place.newly_asserting(words) for place in (note, *others) for words in claim.now):
        yield Finding("corrected", claim.text)
    else:
        yield Finding("damaged", f"changed, but not to the truth: {claim.text}")
