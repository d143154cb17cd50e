"""Measures what dreaming achieves before any model judges: the prompt, and code's own checks."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from hippo_core.errors import HippoError
from hippo_core.models import Reply, Request
from hippo_core.testing import Dreamed, Scratch, ScriptedModel
from hippo_core.text import estimate_tokens
from hippo_dream.core_pack import CORE_PASSES
from hippo_dream.reading.mark import is_reading
from hippo_eval.results import Result, share
from hippo_eval.scratch import Place, machine_with, turn_places
from hippo_eval.sets import Claim, LabelledSet, Proposal, Session, note_path


class Cost(NamedTuple):
    """What a dream over the set sends before its reviews."""

    readings: int = 0
    passes: int = 0
    tokens: int = 0


def measure_prompts(labelled: LabelledSet, window: int | None) -> tuple[list[Result], Cost]:
    """Dreams with a model that finds no lesson, and whose `context_window` is `window`."""
    places, stale = turn_places(labelled), labelled.stale_claims
    cost, unseen = Cost(), []
    for project in labelled.projects_of([claim.note for claim in labelled.claim]):
        notes = labelled.notes_of(project)
        with machine_with(labelled, project) as scratch:
            scratch.configure(**{"context_window": window} if window else {})
            scratch.model = scratch.reviewer_model = model = _Skimmer()
            _dream(scratch, None)
        cost = _with_night(cost, model.requests, len(notes))
        unseen += [
            f"not shown: {claim.decided_by}, against {claim.text!r}"
            for claim in stale
            if claim.note in notes
            and not any(_decides(r, claim, places[claim.decided_by]) for r in model.requests)
        ]
    reached = {"reaches the prompt": share(len(stale) - len(unseen), len(stale))}
    return [Result("dream: deciding turns", len(stale), reached, unseen)] if stale else [], cost


def _with_night(cost: Cost, requests: list[Request], notes: int) -> Cost:
    readings = sum(map(is_reading, requests))
    # Digests without lessons leave most passes idle, while a real reader's may point at every note.
    passes = max(len(requests) - readings, len(CORE_PASSES) * notes if readings else 0)
    tokens = sum(estimate_tokens(request.system + request.prompt) for request in requests)
    return Cost(cost.readings + readings, cost.passes + passes, cost.tokens + tokens)


def measure_gate(labelled: LabelledSet) -> Iterator[Result]:
    """Has a stand-in make each bad proposal, and another confirm it."""
    passed = []
    for project in labelled.projects_of([proposal.note for proposal in labelled.proposal]):
        notes = labelled.notes_of(project)
        proposals = [proposal for proposal in labelled.proposal if proposal.note in notes]
        trial = _with_a_short_night(labelled, project, proposals)
        places = turn_places(trial)
        with machine_with(trial, project) as scratch:
            scratch.reviewer_model = ScriptedModel({"verdict": "confirm"})
            passed += [
                f"left to the reviewer: {proposal.fault}"
                for proposal in proposals
                if _lands(scratch, proposal, places.get(proposal.cites))
            ]
    if total := len(labelled.proposal):
        stopped = {"stopped by code alone": total - len(passed)}
        yield Result("dream: bad proposals", total, stopped, passed)


def _with_a_short_night(
    labelled: LabelledSet, project: str, proposals: list[Proposal]
) -> LabelledSet:
    """One turn that points at the notes, so that a pass sees them whatever the set's size.

    The set's own sessions become history, which a core pass may cite without being shown it.
    """
    cited = {proposal.cites.partition("#")[0] for proposal in proposals}
    history = [
        evolve(session, days_ago=session.days_ago + 2, notes=[])
        for session in labelled.session
        if session.id in cited
    ]
    notes = sorted({proposal.note for proposal in proposals})
    turn = "person: Bring the notes up to date with what we settled this week."
    return evolve(labelled, session=[*history, Session("eval.trial", project, [turn], notes=notes)])


def _lands(scratch: Scratch, proposal: Proposal, cited: Place | None) -> bool:
    scratch.model = _Proposer(proposal, cited)
    tried = (_dream(scratch, name).outcomes for name in reversed(CORE_PASSES))
    if not (outcomes := next(filter(None, tried), None)):
        raise HippoError(f"no pass looks at {proposal.note}; take its proposals out of the set")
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
    # A reader is told of a note by its path alone.
    listed = is_reading(request) and note_path(claim.note) in request.prompt
    return (listed or _shows(request, claim.note)) and any(
        shown == place and claim.quote in text for shown, text in _turns_in(request)
    )


def _turns_in(request: Request) -> Iterator[tuple[Place, str]]:
    """A pass's row names its session; a reader's stands below the line that does."""
    session = ""
    for line in request.prompt.split("\n"):
        try:
            row = json.loads(line) if line.startswith(('{"session":', '{"turn":')) else {}
        except ValueError:  # A note or an instruction may start a line so, too.
            continue
        session = row.pop("session", session)
        if (ordinal := row.get("ordinal", row.get("turn"))) is not None:
            yield from (((session, ordinal), v) for v in row.values() if isinstance(v, str))


class _Skimmer(ScriptedModel):
    """Gives each session that it reads an outcome and nothing else, which is a reader's least."""

    def complete(self, request: Request) -> Reply:
        read = {session for (session, _), _ in _turns_in(request) if is_reading(request)}
        self.reply = [{"session": session, "outcome": "It ended."} for session in sorted(read)]
        return super().complete(request)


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
        is_asked = _shows(request, self._note) and not is_reading(request)
        return super().complete(request) if is_asked else Reply("[]")
