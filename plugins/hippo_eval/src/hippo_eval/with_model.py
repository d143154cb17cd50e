"""Measures what the user's own models make of the set's notes."""

from collections import Counter
from collections.abc import Iterator

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.testing import Scratch
from hippo_core.text import count
from hippo_eval.results import Result
from hippo_eval.scoring import Finding, score
from hippo_eval.scratch import machine_with
from hippo_eval.sets import LabelledSet


def measure_model(labelled: LabelledSet, app: Hippo) -> Result:
    findings, calls = list[Finding](), 0
    for project in labelled.projects_of([claim.note for claim in labelled.claim]):
        # Each project's dream is a run of its own, as it would be at night.
        app.meter.calls = 0
        findings += _dream_and_score(labelled, project, app)
        calls += app.meter.calls
    counts = Counter(finding.kind for finding in findings)
    figures = {
        "stale": len(labelled.stale_claims),
        "corrected": counts["corrected"],
        "damaged": counts["damaged"],
        "falsely added": counts["falsely added"],
        "calls": calls,
        "tokens": app.meter.tokens,
    }
    misses = [finding.words for finding in findings if finding.kind != "corrected"]
    return Result("dream: your model", len(labelled.claim), figures, misses)


def _dream_and_score(labelled: LabelledSet, project: str, app: Hippo) -> Iterator[Finding]:
    with machine_with(labelled, project) as scratch:
        scratch.borrow_models(app)
        before = _notes(scratch)
        for failure in scratch.dream().failures:
            raise HippoError(
                f"the dream stopped short after {count(app.meter.calls, 'call')} and "
                f"{count(app.meter.tokens, 'token')}, so the model gets no score: {failure}"
            )
        after = _notes(scratch)
    yield from score(labelled, project, before, after)


def _notes(scratch: Scratch) -> dict[str, str]:
    return {
        file.relative_to(scratch.root).as_posix(): file.read_text(encoding="utf-8")
        for file in sorted((scratch.root / "notes").rglob("*.md"))
    }
