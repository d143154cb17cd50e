"""How a plugin changes files that it keeps among the notes: through the gate, as one.

`Changes` lists the recorded changes, and takes a person's answers to them.
"""

from collections.abc import Mapping, Sequence
from typing import Literal

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.gate.answering import Changes, Recorded
from hippo_core.gate.changes import Evidence, Outcome, Submission
from hippo_core.gate.gate import Gate
from hippo_core.gate.held import waiting
from hippo_core.gate.landing import is_interrupted
from hippo_core.gate.ledger import Ledger
from hippo_core.gate.pieces import change_between
from hippo_core.metering import Meter
from hippo_core.redaction import redact
from hippo_core.review import Criteria
from hippo_core.workspace import Workspace

__all__ = [
    "Changes",
    "Evidence",
    "Outcome",
    "Recorded",
    "finish_interrupted",
    "outcome_of",
    "submit_texts",
]


def submit_texts(
    app: Hippo,
    workspace: Workspace,
    texts: Mapping[str, str],
    *,
    seen: Mapping[str, str | None],
    pass_: str,
    wording: Literal["model", "rendered", "fixed"],
    evidence: Sequence[Evidence],
    criteria: Criteria | None = None,
    reason: str = "",
    meter: Meter | None = None,
) -> Outcome:
    """Make each path hold its text, or change nothing. Only the lines that differ are recorded.

    `seen` has each file's exact text as the caller read it, or None for a new one. If a file has
    changed since, the outcome is `stale`. With nothing to change it is `applied`, with no receipt.

    `wording` says who chose the words. A `model`'s go to the configured reviewers, once for all
    the files. `rendered` ones are code's layout of what a person or an agent stated in `evidence`,
    and `fixed` ones stand in code; no reviewer sees either, and the receipt says so.

    Reviewers see the evidence and a held change stores it, so take out of it any secret that the
    redactor would not know. A reviewer that cannot run raises `HippoError`.
    """
    cited = tuple(evolve(item, text=item.text and redact(item.text)) for item in evidence)
    changes = tuple(
        evolve(change, evidence=cited, reason=redact(reason))
        for path, text in texts.items()
        if (change := change_between(path, seen[path], text))
    )
    if not changes:
        return Outcome("applied", "nothing to change")
    submission = Submission(changes, pass_, wording, criteria, maintained=True)
    return Gate(app, workspace).submit(submission, (meter or Meter(app)).reviewer)


def finish_interrupted(app: Hippo, workspace: Workspace) -> bool:
    """Complete a change that a crash cut short, before reading notes. Says if there was one."""
    if interrupted := is_interrupted(workspace):
        with Gate(app, workspace).writing():
            pass
    return interrupted


def outcome_of(app: Hippo, workspace: Workspace, proposals: Sequence[str]) -> Outcome:
    """What became of a held outcome's `proposals`: `held`, `applied` or `rejected`.

    It is `stale` if nothing waits and nothing was decided, so that the work is to be done again.
    """
    ledger, ids = Ledger(workspace.store, app.warn), tuple(proposals)
    if any(held.proposals == ids for held in waiting(workspace, ledger, app.warn)):
        return Outcome("held", "waits for `hippo review`", ids)
    receipts = [r for r in ledger.receipts.values() if r.proposal in ids]
    if applied := [r for r in receipts if r.verdict == "confirm" and r.applied]:
        return Outcome("applied", applied[0].notes, ids, tuple(r.id for r in applied))
    if rejected := [r for r in receipts if r.verdict == "reject"]:
        return Outcome("rejected", rejected[0].notes, ids, tuple(r.id for r in rejected))
    return Outcome("stale", "it no longer waits for review", ids)
