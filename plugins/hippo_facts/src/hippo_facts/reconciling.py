"""Catches up with notes that changed unseen: by a pull, a revert or an earlier release."""

from collections.abc import Sequence
from contextlib import suppress

from attrs import frozen

from hippo_core import records
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_facts import aftermath
from hippo_facts.cards import Card
from hippo_facts.drafts import Draft
from hippo_facts.entity import Entity, from_plain_markdown
from hippo_facts.past import past_values, without_past
from hippo_facts.vault import Vault

_FILE = ".hippo/local/reconciled.json"


@frozen
class _Reconciled:
    stamps: dict[str, str]


def reconcile(app: Hippo, vault: Vault, cards: Sequence[Card]) -> None:
    """Mends the summaries, and leaves the memories to `aftermath.retire_memories`."""
    known = _Reconciled({})
    with suppress(records.DamagedError):
        known = records.load(_Reconciled, vault.store, _FILE) or known
    changed = [card for card in cards if known.stamps.get(card.path) != card.stamp]
    aftermath.owe(app, vault, corrected=(card.path for card in changed))
    stamps = {card.path: known.stamps[card.path] for card in cards if card.path in known.stamps}
    for card in changed:
        with app.as_warning():
            if entity := vault.at(card.path):
                _mend_summary(app, vault, entity)
            stamps[card.path] = card.stamp
    if stamps != known.stamps:
        vault.store.write(_FILE, records.dump(_Reconciled(stamps)))


def _mend_summary(app: Hippo, vault: Vault, entity: Entity) -> None:
    summary = " ".join(from_plain_markdown(entity.summary).split())
    if summary and (rest := without_past(summary, list(past_values(vault, entity)))) != summary:
        draft = Draft(vault)
        draft.set_summary(entity, rest)
        aftermath.owe(app, vault, summaries={entity.path: {}})
        if (outcome := draft.submit(app)).status != "applied":
            raise HippoError(f"{entity.path} keeps its outdated summary: {outcome.detail}")
