"""Tries a change that waited on the files as they are now."""

from attrs import evolve

from hippo_core.errors import HippoError
from hippo_core.gate import journal, refitting
from hippo_core.gate.changes import EarlyError, Misfit, RefusedError
from hippo_core.gate.drafting import Draft, Drafter
from hippo_core.gate.held import Held
from hippo_core.gate.ledger import Ledger, Piece
from hippo_core.redaction import redact
from hippo_core.text import one_line
from hippo_core.workspace import Workspace


class _NeedlessError(RefusedError):
    """Someone has made the correction meanwhile."""


def fitted(workspace: Workspace, ledger: Ledger, drafter: Drafter, held: Held) -> dict[str, Draft]:
    """By proposal. One whose file has been corrected meanwhile is left out."""
    submission = held.submission
    try:
        drafts = drafter.drafts(submission, approved=True)
        return dict(zip(held.proposals, drafts, strict=True))
    except RefusedError:
        if not refitting.only_corrects(submission):
            raise
    ids, edits = [], []
    for id, change in zip(held.proposals, submission.changes, strict=True):
        if (text := journal.note_text(workspace, change.note)) is None:
            raise RefusedError(f"{change.note} is gone")
        if own := refitting.refitted(ledger, id, change, text):
            ids.append(id)
            edits += own
    if not edits:
        raise _NeedlessError("what it corrects is no longer there")
    drafts = drafter.drafts(evolve(submission, changes=tuple(edits)), approved=True)
    return dict(zip(ids, map(_as_shifted, drafts), strict=True))


def _as_shifted(draft: Draft) -> Draft:
    """Its receipt says what landed, since that is not quite what the proposal shows."""
    change = draft.change
    whole = Piece(change.old, change.new, draft.anchor, "replace")
    return draft._replace(shifted=change.pieces or (whole,))


def misfit_of(refusal: RefusedError | HippoError) -> Misfit:
    why = refusal.plainly if isinstance(refusal, RefusedError) else str(refusal)
    if isinstance(refusal, EarlyError):
        remedy = "Approve that change first, or reject both."
    elif isinstance(refusal, _NeedlessError):
        remedy = "Nothing is left to do, so reject it."
    else:
        remedy = "Reject it, and make the edit yourself if it is still needed."
    return Misfit(one_line(redact(why), 300), remedy)
