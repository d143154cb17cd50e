"""Asks a pass's model about one task."""

from typing import NamedTuple

from hippo_core.gate import Ledger, Outcome
from hippo_core.notes import read_note
from hippo_core.prompting import UnreadableReplyError, read_json
from hippo_core.redaction import redact
from hippo_core.text import estimate_tokens, one_line
from hippo_dream.planning import Task
from hippo_dream.prompt import build_prompt
from hippo_dream.reply import Call, Proposal, Refusal, read_proposals
from hippo_dream.report import Result
from hippo_dream.state import Answer, DreamState
from hippo_dream.window import Window

_REVIEW_TOKENS = 3000
# One faulty proposal is refused alone, so the reply as a whole need only look like proposals.
_OUTLINE = {
    "type": "array",
    "items": {"type": "object"},
    "anyOf": [{"maxItems": 0}, {"contains": {"required": ["note"]}}],
}


class Proposed(NamedTuple):
    answer: Answer
    refused: list[Result]
    omissions: list[str]


def propose(window: Window, state: DreamState, ledger: Ledger, task: Task) -> Proposed:
    """Raises `ModelError`, `CapReachedError` or `UnreadableReplyError`."""
    app, name = window.app, task.pass_.name
    notes = [note for path in task.notes if (note := read_note(window.workspace, path))]
    prompt = build_prompt(window, state, ledger, task, notes) if notes else None
    if prompt is None:
        return Proposed(Answer(name, task.marks, ()), [], [])
    # A proposal that cannot be reviewed is no progress, so its review is reserved too.
    calls = min(2, app.config.max_model_calls)
    app.meter.check_room(calls, estimate_tokens(prompt.request.prompt) + _REVIEW_TOKENS)
    text = app.model().complete(prompt.request).text
    try:
        call = Call(
            app,
            window.workspace,
            task.pass_,
            notes,
            {s.id for s in task.sessions},
            window.catch_all,
        )
        items = list(read_proposals(read_json(text, _OUTLINE), call))
    except UnreadableReplyError as error:
        raise UnreadableReplyError(
            f"the model replied {one_line(redact(text), 80)!r}, which is no list of "
            f"proposals ({error}); check the model with `hippo doctor --model`"
        ) from None
    changes = tuple(c for item in items if isinstance(item, Proposal) for c in item.changes)
    together = tuple(len(item.changes) for item in items if isinstance(item, Proposal))
    refusals = (item for item in items if isinstance(item, Refusal))
    return Proposed(
        Answer(name, task.marks, changes, together=together),
        [Result(name, note, Outcome("refused", why)) for note, why in refusals],
        [f"{task.label}: {omission}" for omission in prompt.omissions],
    )
