"""Asks a pass's model about one task."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from hippo_core.gate import Outcome
from hippo_core.notes import Note
from hippo_core.prompting import UnreadableReplyError
from hippo_dream.calling import Caller
from hippo_dream.landing import awaited_sessions, quoted_by_lessons, with_claim
from hippo_dream.planning import Task
from hippo_dream.prompt import Prompt
from hippo_dream.quotes import with_exact_quotes
from hippo_dream.reading.reply import DIGEST_OUTLINE, Reading, read_digests
from hippo_dream.reply import Call, Refusal, read_proposals
from hippo_dream.report import Result
from hippo_dream.state import Answer
from hippo_dream.wave import Wave

_DIGEST = {"required": ["session"], "not": {"required": ["note"]}}
# One faulty proposal is refused alone, so the reply as a whole need only look like proposals.
OUTLINE = {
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
    items = caller.ask(prompt.request, OUTLINE, reading=False)
    digests = [
        item for item in items if prompt.to_digest and "session" in item and "note" not in item
    ]
    sessions = {share.session.id for share in task.shares}
    call = Call(window.app, window.workspace, pass_, notes, sessions, wave.catch_all)
    reading = _reading(wave, digests, prompt)
    proposals, unsubmitted, quoted = [], [], set(quoted_by_lessons(task))
    for item in read_proposals([item for item in items if item not in digests], call):
        if isinstance(item, Refusal):
            unsubmitted.append(Result(pass_.name, item.note, Outcome("refused", item.why)))
        elif unlanded := awaited_sessions(window.app, window.workspace, item, quoted):
            why = f"it waits until the work of {', '.join(unlanded)} has landed"
            unsubmitted.append(Result(pass_.name, item.changes[0].note, Outcome("stale", why)))
            if pass_.is_core:
                reading.digests.update(with_claim(wave, reading.digests, pass_, item.changes[0]))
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
