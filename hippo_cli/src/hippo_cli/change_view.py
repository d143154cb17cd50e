"""Shows a change with its evidence and its verdict."""

from collections.abc import Sequence

from hippo_cli.output import say, style
from hippo_core import clock, verdicts
from hippo_core.gate import Misfit, Proposal, Quoted, Receipt, Recorded
from hippo_core.records import plain
from hippo_core.word_diff import marked_lines


def print_group(
    group: Sequence[Recorded], evidence: Sequence[Quoted], misfit: Misfit | None
) -> None:
    """The changes that one answer covers."""
    first, what = group[0], verdicts.deed([change.proposal for change in group])
    state = verdicts.STATES["unfit" if misfit else first.state]
    heading = style(f"{first.id} {state}", bold=True, fg="yellow" if misfit else None)
    say(heading, f": {what} (pass {first.proposal.pass_})")
    if misfit:
        say(style(f"  It no longer fits: {misfit.why}.\n  {misfit.remedy}", fg="yellow"))
    if reason := _reason(group):
        say(f"  reason: {reason}")
    for change in group:
        if len(group) > 1:
            say(style(f"  {change.proposal.note}", fg="cyan"))
        print_change(change.proposal)
    print_evidence(evidence)
    remarks = verdicts.remarks(first.receipt) if first.receipt else first.notes
    say(f"  verdict: {verdicts.checks(first.reviewer)} {remarks}".rstrip())
    say()


def group_json(
    group: Sequence[Recorded], evidence: Sequence[Quoted], misfit: str | None
) -> dict[str, object]:
    """The first file's change also stands at the top."""
    first, keys = group[0], ("note", "kind", "old", "new", "places")
    changes = [
        {"proposal": change.proposal.id} | {key: getattr(change.proposal, key) for key in keys}
        for change in group
    ]
    return {
        "state": first.state,
        "id": first.id,
        "receipt": first.receipt and first.receipt.id,
        "pass": first.proposal.pass_,
        **changes[0],
        "reason": _reason(group),
        "changes": changes,
        "evidence": evidence_json(evidence),
        "misfit": misfit,
    }


def _reason(group: Sequence[Recorded]) -> str:
    """The first: a group is one fact, which the others only word again."""
    return next(filter(None, (change.proposal.reason for change in group)), "")


def print_change(proposal: Proposal) -> None:
    for place in proposal.places:
        say(f"  {place}")
    old, new = marked_lines(proposal.old, proposal.new)
    for lines, sign, colour in ((old, "-", "red"), (new, "+", "green")):
        for line in lines:
            words = (style(text, fg=colour, reverse=is_changed) for text, is_changed in line)
            say(style(f"  {sign} ", fg=colour), *words)


def print_evidence(evidence: Sequence[Quoted]) -> None:
    for citation, origin, quote in evidence:
        number = "" if citation.ordinal is None else f" {citation.ordinal}"
        source = f"of session {citation.session}" if citation.session else citation.id
        who = f" (by {verdicts.ORIGINS[origin]})" if origin in verdicts.ORIGINS else ""
        say(f"  evidence: {citation.kind}{number} {source}{who}")
        lines = (quote or "(its text is not on this machine)").splitlines()
        for line in [f'"{quote}"'] if quote and len(lines) == 1 else lines:
            say(f"    {line}")


def print_verdict(receipt: Receipt) -> None:
    say(f"  receipt {receipt.id}: {verdicts.verdict(receipt)} {_when(receipt)}")
    if remarks := verdicts.remarks(receipt):
        say(f"    {remarks}")


def _when(receipt: Receipt) -> str:
    by_person = "human" in receipt.reviewer.split("+")
    owner = verdicts.named_owner(receipt)
    run = f", in a run by {owner}" if owner and not by_person else ""
    when = f"{clock.local_time(receipt.applied or receipt.at)}{run}"
    if receipt.verdict != "confirm":
        return f"({when})"
    return f"Applied {when}." if receipt.applied else f"Not applied: the note had changed ({when})."


def evidence_json(evidence: Sequence[Quoted]) -> list[dict[str, object]]:
    return [
        {**plain(citation), "origin": origin, "quote": quote}
        for citation, origin, quote in evidence
    ]
