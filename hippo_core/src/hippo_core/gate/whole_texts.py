"""How a plugin changes the files that it keeps among the notes: whole texts, as one."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Literal

from attrs import evolve

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate.changes import Change, Evidence, Outcome, Submission, digest
from hippo_core.gate.documents import behind_link
from hippo_core.gate.gate import Gate
from hippo_core.gate.held import waiting
from hippo_core.gate.journal import is_interrupted, note_text
from hippo_core.gate.ledger import Ledger
from hippo_core.gate.pieces import change_between
from hippo_core.gate.splicing import without_bom
from hippo_core.redaction import redact
from hippo_core.review import Criteria
from hippo_core.text import cr_as_lf
from hippo_core.workspace import Workspace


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
    record_unchanged: bool = False,
) -> Outcome:
    """Make each path hold its text, or change nothing. Only the lines that differ are recorded.

    `seen` has each file's text as the caller read it, or None for a new one. If a file has changed
    since, the outcome is `stale`. With nothing to change it is `applied`, and has a receipt only if
    you ask to `record_unchanged`, as for a person's decision to leave a file as it is.

    `wording` says who chose the words. A `model`'s go to the configured reviewers, once for all
    the files. `rendered` ones are code's layout of what a person or an agent stated in `evidence`,
    and `fixed` ones stand in code; no reviewer sees either, and the receipt says so.
    Fixed ones may change any Markdown of the workspace. Others wait for a person if they change a
    document, and a model's also if they change an agent's instructions.

    Reviewers see the evidence and a held change stores it, so take out of it any secret that the
    redactor would not know. A reviewer that cannot run raises `HippoError`.
    """
    cited = tuple(evolve(item, text=item.text and redact(item.text)) for item in evidence)
    changes = tuple(
        evolve(change, evidence=cited, reason=redact(reason))
        for path, text in texts.items()
        if (change := _change(workspace, path, seen[path], text, record_unchanged))
    )
    if not changes:
        return Outcome("applied", "nothing to change")
    submission = Submission(
        tuple(dict.fromkeys(changes)), pass_, wording, criteria, maintained=True
    )
    return Gate(app, workspace).submit(submission)


def _change(
    workspace: Workspace, path: str, seen: str | None, text: str, record_unchanged: bool
) -> Change | None:
    path = behind_link(workspace, path)
    # A note's text has no BOM and no CR alone, while the places and hashes in its records do.
    with suppress(HippoError):  # The gate refuses what cannot be read.
        if (stored := note_text(workspace, path)) and cr_as_lf(without_bom(stored)) == seen:
            seen = stored
    unchanged = Change(path, "replace", "", digest(seen)) if record_unchanged else None
    return change_between(path, seen, text) or unchanged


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
    if rejected := [r for r in ledger.rejections() if r.proposal in ids]:
        return Outcome("rejected", rejected[0].notes, ids, tuple(r.id for r in rejected))
    return Outcome("stale", "it no longer waits for review", ids)
