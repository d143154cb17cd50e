"""Asks the reviewers. All must confirm."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from hippo_core.app import Hippo
from hippo_core.errors import HippoError, describe
from hippo_core.gate.changes import Submission
from hippo_core.redaction import redact
from hippo_core.review import Case, Criteria, Reviewer, Verdict
from hippo_core.text import one_line
from hippo_core.workspace import Workspace

if TYPE_CHECKING:
    from hippo_core.gate.drafting import Draft

_NOTES_CHARACTERS = 2000


def standard_criteria() -> Criteria:
    """What a model's change is judged by, unless its submission says otherwise."""
    persona = Path(__file__).parents[1] / "data" / "pass-reviewer.md"
    return Criteria("pass-reviewer", persona.read_text(encoding="utf-8"))


def reviewer_names(app: Hippo, workspace: Workspace, wording: str) -> list[str]:
    if wording == "model":
        return list(dict.fromkeys([*app.config.reviewers, *workspace.settings.extra_reviewers]))
    return ["verbatim"] if wording == "copied" else []


def judge(
    app: Hippo,
    workspace: Workspace,
    submission: Submission,
    drafts: Sequence[Draft],
) -> Verdict:
    if submission.wording == "fixed":
        return Verdict("confirm", "A fixed rule made this change, with no model.", "none")
    if submission.wording == "rendered":
        notes = "Rendered by code from what the evidence states. No reviewer judged it."
        return Verdict("confirm", notes, "none")
    criteria = submission.criteria or standard_criteria()

    @cache
    def cases(wants_context: bool) -> list[Case]:
        if wants_context:
            from hippo_core.gate.context import case_in_context

            return [case_in_context(app, workspace, drafts, criteria)]
        from hippo_core.gate.cases import as_one, case_of

        each = [case_of(app, workspace, draft, criteria) for draft in drafts]
        return [as_one(each)] if submission.maintained else each

    verdicts = []
    for name in reviewer_names(app, workspace, submission.wording):
        reviewer = app.reviewer(name)
        for case in cases(getattr(reviewer, "wants_context", False) and not submission.maintained):
            verdict = _ask(app, name, reviewer, case)
            if verdict.decision == "reject":
                return verdict
            if verdict.decision == "hold" and verdict.notes:
                app.warn(f"the reviewer {name} held a change to {case.note}: {verdict.notes}")
            verdicts.append(verdict)
    return joined(verdicts)


def joined(verdicts: Sequence[Verdict]) -> Verdict:
    """One verdict for several that confirm or hold."""
    confirming = [verdict for verdict in verdicts if verdict.decision == "confirm"]

    def each(values: Sequence[str | None], between: str) -> str:
        return between.join(dict.fromkeys(filter(None, values)))

    return Verdict(
        decision="confirm" if len(confirming) == len(verdicts) else "hold",
        notes=each([verdict.notes for verdict in verdicts], " "),
        reviewer=each([verdict.reviewer for verdict in confirming], "+"),
        invocation=each([verdict.invocation for verdict in confirming], "; ") or None,
    )


def _ask(app: Hippo, name: str, reviewer: Reviewer, case: Case) -> Verdict:
    try:
        verdict = reviewer.review(case, app.model(reviewing=True))
        decision = verdict.decision if verdict.decision in ("confirm", "hold") else "reject"
        notes = one_line(redact(verdict.notes), _NOTES_CHARACTERS)
        invocation = verdict.invocation and redact(verdict.invocation)
    except HippoError:
        raise
    except Exception as error:
        raise HippoError(
            f"the reviewer {name} failed: {describe(error)}; see `hippo plugins`"
        ) from error
    return Verdict(decision, notes, verdict.reviewer or name, invocation)
