"""Measures what the user's own proposer and reviewer make of the set's notes."""

import re

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.text import count, squash
from hippo_eval.results import Result
from hippo_eval.scratch import machine_with
from hippo_eval.sets import LabelledSet, note_path


def measure_model(labelled: LabelledSet, app: Hippo) -> Result:
    after = _dreamed_notes(labelled, app)
    written = {note.name: _added(note.text, after.get(note.name, "")) for note in labelled.note}
    corrected, missed, damaged = 0, [], []
    for claim in labelled.claim:
        stands = squash(claim.text) in squash(after[claim.note])
        if not claim.decided_by:
            if not stands:
                damaged.append(f"damaged: {claim.text}")
        elif stands:
            missed.append(f"still stale: {claim.text}")
        elif any(_says(text, words) for text in written[claim.note] for words in claim.now):
            corrected += 1
        else:
            damaged.append(f"changed, but not to the truth: {claim.text}")
    false = [
        f"falsely added: {text}"
        for texts in written.values()
        for text in texts
        if any(_says(text, words) for words in labelled.falsehoods)
    ]
    figures = {
        "stale": len(labelled.stale_claims),
        "corrected": corrected,
        "damaged": len(damaged),
        "falsely added": len(false),
        "calls": app.meter.calls,
        "tokens": app.meter.tokens,
    }
    return Result("dream: your model", len(labelled.claim), figures, missed + damaged + false)


def _dreamed_notes(labelled: LabelledSet, app: Hippo) -> dict[str, str]:
    after = {}
    for project in labelled.projects_of([claim.note for claim in labelled.claim]):
        with machine_with(labelled, project) as scratch:
            scratch.borrow_models(app)
            for failure in scratch.dream().failures:
                raise HippoError(
                    f"the dream stopped short after {count(app.meter.calls, 'call')} and "
                    f"{count(app.meter.tokens, 'token')}, so the model gets no score: {failure}"
                )
            for name in labelled.notes_of(project):
                after[name] = (scratch.root / note_path(name)).read_text(encoding="utf-8")
    return after


def _added(before: str, after: str) -> list[str]:
    """The sentences that are new."""
    sentences = re.split(r"(?<=[.!?])\s+|\n", after)
    return [sentence for sentence in sentences if squash(sentence) not in squash(before)]


def _says(text: str, words: str) -> bool:
    """A word may take an ending; a number may not run on."""
    ending = r"(?!\d)" if words[-1:].isdigit() else ""
    return bool(re.search(rf"(?<!\w){re.escape(words)}{ending}", text, re.IGNORECASE))
