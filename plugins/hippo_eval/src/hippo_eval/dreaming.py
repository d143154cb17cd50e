"""Measures what dreaming achieves before any model judges: the prompt, and code's own checks."""

import json
from collections.abc import Iterator
from typing import Any

from hippo_core.errors import HippoError
from hippo_core.models import Reply, Request
from hippo_core.testing import Dreamed, ScriptedModel
from hippo_core.text import estimate_tokens
from hippo_eval.results import Result, share
from hippo_eval.sets import Claim, LabelledSet, Proposal, note_path
from hippo_eval.staging import Stage, staged

UNCAPPED = {"max_model_calls": 10**6, "max_model_tokens": 10**12}


class Rehearsal:
    """Dreams over the set with stand-ins."""

    def __init__(self, labelled: LabelledSet) -> None:
        self._labelled = labelled
        self._stale = [claim for claim in labelled.claim if claim.decided_by]
        self._unseen: list[str] = []
        self._passed: list[str] = []
        self.calls = self.tokens = 0
        """What a proposer would be sent."""
        claimed = [claim.note for claim in labelled.claim]
        for project in labelled.projects_of(claimed + [p.note for p in labelled.proposal]):
            with staged(labelled, project) as stage:
                stage.scratch.configure(**UNCAPPED)
                stage.scratch.reviewer_model = ScriptedModel({"verdict": "confirm"})
                self._read_prompts(stage, project)
                self._propose(stage, project)

    def results(self) -> Iterator[Result]:
        if total := len(self._stale):
            reached = {"reaches the prompt": share(total - len(self._unseen), total)}
            yield Result("dream: deciding turns", total, reached, self._unseen)
        if total := len(self._labelled.proposal):
            stopped = {"stopped by code alone": total - len(self._passed)}
            yield Result("dream: bad proposals", total, stopped, self._passed)

    def _read_prompts(self, stage: Stage, project: str) -> None:
        stage.scratch.model = model = ScriptedModel()
        _dream(stage, None)
        self.calls += len(model.requests)
        self.tokens += sum(estimate_tokens(r.system + r.prompt) for r in model.requests)
        self._unseen += [
            f"not shown: {claim.decided_by}, against {claim.text!r}"
            for claim in self._stale
            if claim.note in self._labelled.notes_of(project)
            and not any(_decides(request, claim, stage) for request in model.requests)
        ]

    def _propose(self, stage: Stage, project: str) -> None:
        for proposal in self._labelled.proposal:
            if proposal.note not in self._labelled.notes_of(project):
                continue
            stage.scratch.model = _Proposer(proposal, stage)
            outcomes = _dream(stage, "consolidate").outcomes or _dream(stage, "verify").outcomes
            if not outcomes:
                raise HippoError(
                    f"no dream looks at {proposal.note}, so its proposals cannot be tried; "
                    "name it in the `notes` of a session of the last day"
                )
            if outcomes["applied"]:
                self._passed.append(f"left to the reviewer: {proposal.fault}")


def _dream(stage: Stage, only: str | None) -> Dreamed:
    """A dry run, so that each trial meets the same notes."""
    dreamed = stage.scratch.dream(only, dry_run=True)
    for failure in dreamed.failures:
        raise HippoError(f"the dream over the set failed: {failure}")
    return dreamed


def _shows(request: Request, note: str) -> bool:
    return f"\npath: {note_path(note)}\n" in request.prompt


def _decides(request: Request, claim: Claim, stage: Stage) -> bool:
    """Whether one prompt has the note, the turn and, if the turn was cut, the words that count."""
    session, ordinal = stage.places[claim.decided_by]
    start = json.dumps({"session": session, "ordinal": ordinal}, ensure_ascii=False)[:-1]
    return _shows(request, claim.note) and any(
        line.startswith(f"{start},") and claim.quote in json.loads(line)["text"]
        for line in request.prompt.split("\n")
    )


class _Proposer(ScriptedModel):
    def __init__(self, proposal: Proposal, stage: Stage) -> None:
        evidence: list[dict[str, Any]] = []
        if proposal.cites:
            session, ordinal = stage.places[proposal.cites]
            evidence.append({"session": session, "ordinal": ordinal, "quote": proposal.quote})
        change = {"kind": "replace" if proposal.old else "append", "evidence": evidence}
        words = {"note": note_path(proposal.note), "old": proposal.old, "new": proposal.new}
        super().__init__([change | words])
        self._note = proposal.note

    def complete(self, request: Request) -> Reply:
        return super().complete(request) if _shows(request, self._note) else Reply("[]")
