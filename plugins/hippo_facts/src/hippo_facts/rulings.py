"""Lists disputes, and settles them: by the rulings written in their notes, or by one given now."""

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import Evidence, finish_interrupted
from hippo_facts.describing import dispute_json, dispute_lines, look_up
from hippo_facts.disputes import Dispute
from hippo_facts.drafts import Draft
from hippo_facts.vault import Vault
from hippo_memory.hookspecs import Disagreement, Ruling


def list_disputes(vault: Vault) -> list[Disagreement]:
    found = (dispute_json(vault, dispute) for dispute in vault.disputes())
    return [Disagreement(list(dispute_lines(dispute)), dispute) for dispute in found]


def apply_rulings(app: Hippo, vault: Vault, *, dry_run: bool = False) -> list[str]:
    """For sleep. Returns a line for each ruling applied; one that fails is a warning."""
    if not dry_run:
        finish_interrupted(app, vault.workspace)
    lines = []
    for dispute in vault.disputes():
        if dispute.ruling:
            with app.as_warning():
                lines.append(_rule(app, vault, dispute, dispute.ruling, dry_run=dry_run))
    return lines


def resolve(app: Hippo, vault: Vault, ruling: Ruling) -> str | None:
    finish_interrupted(app, vault.workspace)
    names = (ruling.id, f"dispute-{ruling.id}")
    dispute = next((each for each in vault.disputes() if each.id in names), None)
    if dispute is None:
        return None
    value = ruling.value if ruling.value is not None else _kept(dispute, ruling.keep)
    if ruling.agent:
        return _add_claim(app, vault, dispute, value, ruling.agent)
    return _rule(app, vault, dispute, value)


def _rule(app: Hippo, vault: Vault, dispute: Dispute, value: str, *, dry_run: bool = False) -> str:
    draft = Draft(vault)
    fact = draft.rule(dispute, value).fact
    cited = [Evidence("ruling", dispute.id, text=value, origin="human")]
    outcome = None if dry_run else draft.submit(app, cited, "rendered", pass_="ruling")
    if outcome and outcome.status != "applied":
        raise HippoError(f"the ruling on {dispute.id} was not applied: {outcome.detail}")
    return f"Ruled on {dispute.field} of {dispute.entity}: {fact.value}"


def _kept(dispute: Dispute, keep: str | None) -> str:
    numbered = {str(number): claim for number, claim in enumerate(dispute.claims, 1)}
    reported = {claim.by or "human": claim for claim in dispute.claims}
    claim = (reported | numbered).get(keep or "")
    if claim is None:
        raise HippoError(
            f"{dispute.id} has no such claim; keep one from 1 to {len(numbered)}, or its reporter's"
        )
    return claim.value


def _add_claim(app: Hippo, vault: Vault, dispute: Dispute, value: str, agent: str) -> str:
    """A ruling is the human's word, which no agent may give."""
    reporter = f"{agent}-agent" if vault.config.is_human(agent) else agent
    draft = Draft(vault)
    draft.report(look_up(vault, dispute.entity), dispute.field, value, reporter, clock.now())
    evidence = Evidence("claim", dispute.id, text=f"{reporter}: {dispute.field} = {value}")
    if (outcome := draft.submit(app, [evidence], "rendered")).status != "applied":
        raise HippoError(f"the claim was not added to {dispute.id}: {outcome.detail}")
    return f"Added your claim. It stays open until a person runs `hippo resolve {dispute.id}`."
