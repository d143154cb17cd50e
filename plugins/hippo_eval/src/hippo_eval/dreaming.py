"""Measures what dreaming achieves before any model judges: the prompt, and code's own checks."""

import json

from hippo_core.errors import HippoError
from hippo_core.models import Reply, Request
from hippo_core.testing import Dreamed, Scratch, ScriptedModel
from hippo_dream.core_pack import CORE_PASSES
from hippo_eval.results import Result, share
from hippo_eval.scratch import Place, machine_with, turn_places
from hippo_eval.sets import Claim, LabelledSet, Proposal, note_path


def measure_dreams(labelled: LabelledSet) -> tuple[list[Result], list[Request]]:
    """Dreams with scripted models. Also returns what a real proposer would be sent."""
    places, stale = turn_places(labelled), labelled.stale_claims
    requests, unseen, passed = [], [], []
    named = [claim.note for claim in labelled.claim] + [p.note for p in labelled.proposal]
    for project in labelled.projects_of(named):
        notes = labelled.notes_of(project)
        with machine_with(labelled, project) as scratch:
            scratch.reviewer_model = ScriptedModel({"verdict": "confirm"})
            scratch.model = model = ScriptedModel()
            _dream(scratch, None)
            requests += model.requests
            unseen += [
                f"not shown: {claim.decided_by}, against {claim.text!r}"
                for claim in stale
                if claim.note in notes
                and not any(_decides(r, claim, places[claim.decided_by]) for r in model.requests)
            ]
            passed += [
                f"left to the reviewer: {proposal.fault}"
                for proposal in labelled.proposal
                if proposal.note in notes and _lands(scratch, proposal, places.get(proposal.cites))
            ]
    results = []
    if stale:
        reached = {"reaches the prompt": share(len(stale) - len(unseen), len(stale))}
        results.append(Result("dream: deciding turns", len(stale), reached, unseen))
    if total := len(labelled.proposal):
        stopped = {"stopped by code alone": total - len(passed)}
        results.append(Result("dream: bad proposals", total, stopped, passed))
    return results, requests


def _lands(scratch: Scratch, proposal: Proposal, cited: Place | None) -> bool:
    scratch.model = _Proposer(proposal, cited)
    tried = (_dream(scratch, name).outcomes for name in reversed(CORE_PASSES))
    if not (outcomes := next(filter(None, tried), None)):
        raise HippoError(
            f"no dream looks at {proposal.note}, so its proposals cannot be tried; "
            "name it in the `notes` of a session of the last day"
        )
    return outcomes["applied"] > 0


def _dream(scratch: Scratch, only: str | None) -> Dreamed:
    """A dry run, so that each trial meets the same notes."""
    dreamed = scratch.dream(only, dry_run=True)
    for failure in dreamed.failures:
        raise HippoError(f"the dream over the set failed: {failure}")
    return dreamed


def _shows(request: Request, note: str) -> bool:
    return f"\npath: {note_path(note)}\n" in request.prompt


def _decides(request: Request, claim: Claim, place: Place) -> bool:
    """Whether one prompt has the note, the turn and, if the turn was cut, the words that count."""
    session, ordinal = place
    start = json.dumps({"session": session, "ordinal": ordinal}, ensure_ascii=False)[:-1]
    return _shows(request, claim.note) and any(
        line.startswith(f"{start},") and claim.quote in json.loads(line)["text"]
        for line in request.prompt.split("\n")
    )


class _Proposer(ScriptedModel):
    def __init__(self, proposal: Proposal, cited: Place | None) -> None:
        evidence = []
        if cited:
            session, ordinal = cited
            evidence.append({"session": session, "ordinal": ordinal, "quote": proposal.quote})
        change = {"kind": "replace" if proposal.old else "append", "evidence": evidence}
        words = {"note": note_path(proposal.note), "old": proposal.old, "new": proposal.new}
        super().__init__([change | words])
        self._note = proposal.note

    def complete(self, request: Request) -> Reply:
        return super().complete(request) if _shows(request, self._note) else Reply("[]")
