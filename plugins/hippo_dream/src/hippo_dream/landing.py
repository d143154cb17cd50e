"""Puts off a proposal that rests on work which has not landed, so that it comes back."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.gate import Change
from hippo_core.history import find_turn
from hippo_core.work import work_of
from hippo_core.workspace import Workspace
from hippo_dream.digests.record import Digest
from hippo_dream.passes import Pass
from hippo_dream.planning import Task
from hippo_dream.reading.parts import Part
from hippo_dream.reading.reply import checked_lesson
from hippo_dream.reply import Proposal
from hippo_dream.wave import Wave
from hippo_dream.window import is_unlanded


def awaited_sessions(
    app: Hippo, workspace: Workspace, proposal: Proposal, cleared: Iterable[tuple[str, int]] = ()
) -> list[str]:
    """Those whose work must land first, if the proposal rests on nothing else."""
    cited = {(e.source, e.ordinal) for change in proposal.changes for e in change.evidence}
    if not cited.isdisjoint(cleared):
        return []
    turns = (find_turn(app.index, id, ordinal) for id, ordinal in cited if ordinal is not None)
    by_person = any(turn and turn.origin == "human" for turn in turns)
    if proposal.needs_landing is False or (proposal.needs_landing is None and by_person):
        return []
    ids = sorted({id for id, _ in cited})
    sessions = list(filter(None, map(app.index.session, ids)))
    work = work_of(app, sessions) if len(sessions) == len(ids) else []
    return ids if work and all(is_unlanded(app, workspace, own) for own in work) else []


def with_claim(
    wave: Wave, newer: Mapping[str, Digest], pass_: Pass, change: Change
) -> dict[str, Digest]:
    """The digests that lack it, with the change as a lesson: they will stand in for the turns."""
    digests = {}
    for session in wave.sessions:
        cited = [e for e in change.evidence if e.source == session.id and e.ordinal is not None]
        digest = newer.get(session.id) or wave.digests[session.id]
        held = {
            q.ordinal for lesson in digest.lessons if lesson.needs_landing for q in lesson.quotes
        }
        if held.issuperset(evidence.ordinal for evidence in cited):
            continue
        given = {
            "kind": "change" if pass_.name == "verify" else "fact",
            "text": change.new or change.reason,
            "quotes": [{"turn": e.ordinal, "quote": e.quote or ""} for e in cited],
            "notes": [change.note],
            "needs_landing": True,
        }
        with suppress(ValueError):
            lesson = checked_lesson(given, wave, Part(session, wave.lines[session.id], 0))
            digests[session.id] = evolve(digest, lessons=(*digest.lessons, lesson))
    return digests


def quoted_by_lessons(task: Task) -> Iterator[tuple[str, int]]:
    """A lesson that has to wait was not shown."""
    for share in task.shares:
        for lesson in share.lessons:
            yield from ((share.session.id, quote.ordinal) for quote in lesson.quotes)
