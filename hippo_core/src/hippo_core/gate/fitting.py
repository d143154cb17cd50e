"""Tries a change that waited on the files as they are now."""

from collections.abc import Sequence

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


def tried(
    workspace: Workspace, ledger: Ledger, drafter: Drafter, group: Sequence[Held]
) -> dict[str, Draft] | Misfit:
    """Each part is tried on what those before it leave. A needless one stops none of the rest."""
    drafts: dict[str, Draft] = {}
    needless = None
    for held in group:
        try:
            drafts |= _fitted(workspace, ledger, drafter, held, list(drafts.values()))
        except _NeedlessError as refusal:
            needless = _misfit(refusal)
        except (RefusedError, HippoError) as refusal:
            return _misfit(refusal)
    return drafts or needless or {}


def _fitted(
    workspace: Workspace, ledger: Ledger, drafter: Drafter, held: Held, after: Sequence[Draft]
) -> dict[str, Draft]:
    """By proposal. One whose file has been corrected meanwhile is left out."""
    submission = held.submission
    try:
        drafts = drafter.drafts(submission, approved=True, after=after)
        return dict(zip(held.proposals, drafts, strict=True))
    except RefusedError:
        if not refitting.only_corrects(submission):
            raise
    ids, edits = [], []
    for id, change in zip(held.proposals, submission.changes, strict=True):
        due = [draft for draft in after if draft.change.note == change.note]
        if (text := due[-1].after if due else journal.note_text(workspace, change.note)) is None:
            raise RefusedError(f"{change.note} is gone")
        pieces = [piece for draft in due for piece in _as_shifted(draft).shifted]
        if own := refitting.refitted(ledger, id, change, text, pieces):
            ids.append(id)
            edits += own
    if not edits:
        raise _NeedlessError("what it corrects is no longer there")
    drafts = drafter.drafts(evolve(submission, changes=tuple(edits)), approved=True, after=after)
    return dict(zip(ids, map(_as_shifted, drafts), strict=True))


def _as_shifted(draft: Draft) -> Draft:
    """Its receipt says what landed, since that is not quite what the proposal shows."""
    change = draft.change
    whole = Piece(change.old, change.new, draft.anchor, "replace")
    return draft._replace(shifted=change.pieces or (whole,))


def _misfit(refusal: RefusedError | HippoError) -> Misfit:
    why = refusal.plainly if isinstance(refusal, RefusedError) else str(refusal)
    if isinstance(refusal, EarlyError):
        remedy = "Approve that change first, or reject both."
    elif isinstance(refusal, _NeedlessError):
        remedy = "Nothing is left to do, so reject it."
    else:
        remedy = "Reject it, and make the edit yourself if it is still needed."
    return Misfit(one_line(redact(why), 300), remedy, isinstance(refusal, _NeedlessError))
