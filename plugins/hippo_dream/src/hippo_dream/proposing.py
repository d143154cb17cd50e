"""Asks a pass's model about one task."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hippo_core.gate import Outcome
from hippo_core.history import find_turn
from hippo_core.notes import Note
from hippo_core.prompting import UnreadableReplyError
from hippo_core.work import work_of
from hippo_dream.calling import Caller
from hippo_dream.planning import Task
from hippo_dream.prompt import Prompt
from hippo_dream.quotes import with_exact_quotes
from hippo_dream.reading.reply import DIGEST_OUTLINE, Reading, read_digests
from hippo_dream.reply import Call, Proposal, Refusal, read_proposals
from hippo_dream.report import Result
from hippo_dream.state import Answer
from hippo_dream.wave import Wave
from hippo_dream.window import is_unlanded

_DIGEST = {"required": ["session"], "not": {"required": ["note"]}}
# One faulty proposal is refused alone, so the reply as a whole need only look like proposals.
_OUTLINE = {
    "type": "array",
    "items": {"type": "object"},
    "anyOf": [{"maxItems": 0}, {"contains": {"anyOf": [{"required": ["note"]}, _DIGEST]}}],
}


class Proposed(NamedTuple):
    answer: Answer
    unsubmitted: list[Result]
    reading: Reading


def propose(
    wave: Wave, caller: Caller, task: Task, notes: Sequence[Note], prompt: Prompt
) -> Proposed:
    """Raises `ModelError`, `CapReachedError` or `UnreadableReplyError`."""
    window, pass_ = wave.window, task.job.pass_
    items = caller.ask(prompt.request, _OUTLINE, reading=False)
    digests = [
        item for item in items if prompt.to_digest and "session" in item and "note" not in item
    ]
    sessions = {share.session.id for share in task.shares}
    call = Call(window.app, window.workspace, pass_, notes, sessions, wave.catch_all)
    reading = _reading(wave, digests, prompt)
    proposals, unsubmitted = [], []
    for item in read_proposals([item for item in items if item not in digests], call):
        if isinstance(item, Refusal):
            unsubmitted.append(Result(pass_.name, item.note, Outcome("refused", item.why)))
        elif unlanded := _awaited_sessions(wave, task, item):
            why = f"it waits until the work of {', '.join(unlanded)} has landed"
            unsubmitted.append(Result(pass_.name, item.changes[0].note, Outcome("stale", why)))
            for id in unlanded:
                # Such a digest would stand in for the turns, and the claim would never come back.
                if (own := reading.digests.get(id)) and not any(
                    x.needs_landing for x in own.lessons
                ):
                    del reading.digests[id]
        else:
            proposals.append(item.changes)
    changes = tuple(with_exact_quotes(wave, c) for own in proposals for c in own)
    answer = Answer(pass_.name, task.marks, changes, together=tuple(map(len, proposals)))
    return Proposed(answer, unsubmitted, reading)


def _reading(wave: Wave, digests: Sequence[dict[str, Any]], prompt: Prompt) -> Reading:
    from jsonschema import Draft202012Validator

    if not all(map(Draft202012Validator(DIGEST_OUTLINE).is_valid, digests)):
        raise UnreadableReplyError("the model's reply has a digest of the wrong shape")
    # A session that is shown but has its digest already needs no second one.
    unread = [part.session.id for part in prompt.to_digest]
    wanted = [item for item in digests if any(id.startswith(item["session"]) for id in unread)]
    return read_digests(wanted, wave, prompt.to_digest)


def _awaited_sessions(wave: Wave, task: Task, proposal: Proposal) -> list[str]:
    """Those whose work must land first, if the proposal rests on nothing else."""
    app, workspace = wave.window.app, wave.window.workspace
    cited = {(e.source, e.ordinal) for change in proposal.changes for e in change.evidence}
    if not cited.isdisjoint(_quoted_by_lessons(task)):
        return []
    turns = (find_turn(app.index, id, ordinal) for id, ordinal in cited if ordinal is not None)
    by_person = any(turn and turn.origin == "human" for turn in turns)
    if proposal.needs_landing is False or (proposal.needs_landing is None and by_person):
        return []
    ids = sorted({id for id, _ in cited})
    sessions = list(filter(None, map(app.index.session, ids)))
    work = work_of(app, sessions) if len(sessions) == len(ids) else []
    return ids if work and all(is_unlanded(app, workspace, own) for own in work) else []


def _quoted_by_lessons(task: Task) -> Iterator[tuple[str, int]]:
    """A lesson that has to wait was not shown."""
    for share in task.shares:
        for lesson in share.lessons:
            yield from ((share.session.id, quote.ordinal) for quote in lesson.quotes)
