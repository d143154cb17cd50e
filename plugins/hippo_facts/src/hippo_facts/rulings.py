"""Settles disputes: by the rulings written in their notes, or by one given now."""

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import Evidence, finish_interrupted
from hippo_facts.disputes import Dispute
from hippo_facts.drafts import Draft
from hippo_facts.vault import Vault


def apply_rulings(app: Hippo, vault: Vault, *, dry_run: bool = False) -> list[str]:
    """For sleep. Returns a line for each ruling applied; one that fails is a warning."""
    if not dry_run:
        finish_interrupted(app, vault.workspace)
    lines = []
    for dispute in vault.disputes():
        if dispute.ruling:
            with app.as_warning():
                lines.append(rule(app, vault, dispute, dispute.ruling, dry_run=dry_run))
    return lines


def rule(app: Hippo, vault: Vault, dispute: Dispute, value: str, *, dry_run: bool = False) -> str:
    draft = Draft(vault)
    fact = draft.rule(dispute, value).fact
    cited = [Evidence("ruling", dispute.id, text=value, origin="human")]
    outcome = None if dry_run else draft.land(app, cited, "rendered", pass_="ruling")
    if outcome and outcome.status != "applied":
        raise HippoError(f"the ruling on {dispute.id} was not applied: {outcome.detail}")
    return f"Ruled on {dispute.field} of {dispute.entity}: {fact.value}"
