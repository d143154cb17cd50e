"""Shows a change with its evidence and its verdict."""

from collections.abc import Sequence

from hippo_cli.output import say, style
from hippo_core import clock
from hippo_core.gate import Proposal, Quoted, Receipt, Recorded
from hippo_core.records import plain


def print_group(group: Sequence[Recorded], evidence: Sequence[Quoted], misfit: str | None) -> None:
    """The changes that one answer covers."""
    first, proposal = group[0], group[0].proposal
    what = f"{proposal.kind} in {proposal.note}"
    what = what if len(group) == 1 else f"one change in {len(group)} files"
    say(style(f"{first.state} {first.id}", bold=True), f": {what} ({proposal.pass_})")
    if reason := _reason(group):
        say(f"  reason: {reason}")
    for change in group:
        if len(group) > 1:
            say(style(f"  {change.proposal.note}", fg="cyan"))
        print_change(change.proposal)
    print_evidence(evidence)
    if misfit:
        advice = f"drop it with `hippo review --reject {first.id}`"
        say(style(f"  It no longer fits: {misfit}; {advice}.", fg="yellow"))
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
    return " ".join(dict.fromkeys(filter(None, (change.proposal.reason for change in group))))


def print_change(proposal: Proposal) -> None:
    for place in proposal.places:
        say(f"  {place}")
    for text, sign, colour in ((proposal.old, "-", "red"), (proposal.new, "+", "green")):
        for line in text.splitlines():
            say(style(f"  {sign} {line}", fg=colour))


def print_evidence(evidence: Sequence[Quoted]) -> None:
    for citation, origin, quote in evidence:
        number = "" if citation.ordinal is None else f" {citation.ordinal}"
        source = f"of session {citation.session}" if citation.session else citation.id
        say(f"  evidence: {citation.kind}{number} {source}", f" ({origin})" if origin else "")
        lines = (quote or "(its text is not on this machine)").splitlines()
        for line in [f'"{quote}"'] if quote and len(lines) == 1 else lines:
            say(f"    {line}")


def print_verdict(receipt: Receipt) -> None:
    state = f"applied {clock.local_time(receipt.applied)}" if receipt.applied else "not applied"
    owner = f", run by {receipt.owner}" if receipt.owner else ""
    verdict = f"{receipt.verdict}ed by {receipt.reviewer}"
    verdict = "not reviewed" if receipt.reviewer == "none" else verdict
    say(f"  receipt {receipt.id}: {verdict}, {state}{owner}")
    if receipt.notes:
        say(f"    {receipt.notes}")


def evidence_json(evidence: Sequence[Quoted]) -> list[dict[str, object]]:
    return [
        {**plain(citation), "origin": origin, "quote": quote}
        for citation, origin, quote in evidence
    ]
