"""Lists disputes, and settles them: by the rulings written in their notes, or by one given now."""

from datetime import UTC, datetime

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import Evidence, finish_interrupted
from hippo_facts import aftermath
from hippo_facts.describing import dispute_json, dispute_lines, look_up
from hippo_facts.disputes import Dispute
from hippo_facts.drafts import Draft
from hippo_facts.entity import LOCK, Claim
from hippo_facts.inbox import read_inbox
from hippo_facts.overtaking import record_ruling
from hippo_facts.sealing import settle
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
                ruled = dispute.ruling
                chosen = _kept(dispute, ruled) if _names_a_claim(dispute, ruled) else ruled
                saved = _saved(vault, dispute.note.path)
                lines.append(_rule(app, vault, dispute, chosen, saved, dry_run=dry_run))
    return lines


def resolve(app: Hippo, vault: Vault, ruling: Ruling) -> str | None:
    finish_interrupted(app, vault.workspace)
    names = (ruling.id, f"dispute-{ruling.id}")
    dispute = next((each for each in vault.disputes() if each.id in names), None)
    if dispute is None:
        return None
    chosen = ruling.value if ruling.value is not None else _kept(dispute, ruling.keep)
    if ruling.agent:
        value = chosen.value if isinstance(chosen, Claim) else chosen
        return _add_claim(app, vault, dispute, value, ruling.agent)
    return _rule(app, vault, dispute, chosen)


def _rule(
    app: Hippo,
    vault: Vault,
    dispute: Dispute,
    chosen: Claim | str,
    saved: datetime | None = None,
    *,
    dry_run: bool = False,
) -> str:
    """A ruling in the note dates from when it was `saved`, and not from the sleep that reads it."""
    draft = Draft(vault)
    if isinstance(chosen, Claim) and chosen.is_secret:
        shown, said = LOCK, f"keep the secret from {chosen.by or 'human'}"
        draft.rule_for_secret(dispute, chosen)
    else:
        said = chosen.value if isinstance(chosen, Claim) else chosen
        shown = draft.rule(dispute, said, saved or clock.now()).fact.value
    if not dry_run:
        entity = draft.current(look_up(vault, dispute.entity))
        draft.corrected.add(entity.path)
        aftermath.owe_for(app, draft)
        waiting = read_inbox(app, vault).episodes
        cited = [Evidence("ruling", dispute.id, text=said, origin="human")]
        older = [each for each in waiting if not saved or _saved(vault, each.path) <= saved]
        record_ruling(vault, older, entity.slug, dispute.field)
        outcome = draft.submit(app, cited, "rendered", pass_="ruling")
        if outcome.status != "applied":
            raise HippoError(f"the ruling on {dispute.id} was not applied: {outcome.detail}")
        if any(claim.is_secret for claim in dispute.claims):
            settle(app, vault, entity, dispute.field, [each.id for each in waiting])
        aftermath.retire_memories(app, vault)
    return f"Ruled on {dispute.field} of {dispute.entity}: {shown}"


def _saved(vault: Vault, path: str) -> datetime:
    return datetime.fromtimestamp((vault.workspace.root / path).stat().st_mtime, UTC)


def _names_a_claim(dispute: Dispute, ruling: str) -> bool:
    """A secret cannot be written into the note, so there a ruling gives a number or a reporter."""
    return any(claim.is_secret for claim in dispute.claims) and ruling in _choices(dispute)


def _choices(dispute: Dispute) -> dict[str, Claim]:
    numbered = {str(number): claim for number, claim in enumerate(dispute.claims, 1)}
    return {claim.by or "human": claim for claim in dispute.claims} | numbered


def _kept(dispute: Dispute, keep: str | None) -> Claim:
    if claim := _choices(dispute).get(keep or ""):
        return claim
    count = len(dispute.claims)
    raise HippoError(
        f"{dispute.id} has no such claim; keep one from 1 to {count}, or its reporter's"
    )


def _add_claim(app: Hippo, vault: Vault, dispute: Dispute, value: str, agent: str) -> str:
    """A ruling is the human's word, which no agent may give."""
    reporter = f"{agent}-agent" if vault.config.is_human(agent) else agent
    draft = Draft(vault)
    draft.report(look_up(vault, dispute.entity), dispute.field, value, reporter, clock.now())
    evidence = Evidence("claim", dispute.id, text=f"{reporter}: {dispute.field} = {value}")
    if (outcome := draft.submit(app, [evidence], "rendered")).status != "applied":
        raise HippoError(f"the claim was not added to {dispute.id}: {outcome.detail}")
    return f"Added your claim. It stays open until a person runs `hippo resolve {dispute.id}`."
