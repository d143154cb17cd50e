"""Shows a change with its evidence and its verdict."""

from collections.abc import Sequence

from hippo_cli.output import say, style
from hippo_core import clock
from hippo_core.gate import Proposal, Quoted, Receipt
from hippo_core.records import plain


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
        say(f'    "{quote}"' if quote else "    (its text is not on this machine)")


def print_verdict(receipt: Receipt) -> None:
    state = f"applied {clock.local_time(receipt.applied)}" if receipt.applied else "not applied"
    owner = f", run by {receipt.owner}" if receipt.owner else ""
    say(f"  receipt {receipt.id}: {receipt.verdict}ed by {receipt.reviewer}, {state}{owner}")
    if receipt.notes:
        say(f"    {receipt.notes}")


def evidence_json(evidence: Sequence[Quoted]) -> list[dict[str, object]]:
    return [
        {**plain(citation), "origin": origin, "quote": quote}
        for citation, origin, quote in evidence
    ]
