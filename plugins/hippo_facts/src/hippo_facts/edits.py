"""Brings a note's table and summary in line with values that its owner changed by hand."""

from collections.abc import Iterable

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_facts import aftermath
from hippo_facts.cards import Card
from hippo_facts.drafts import Draft
from hippo_facts.entity import Claim
from hippo_facts.entity_writing import outdated_rows
from hippo_facts.past import Claimed
from hippo_facts.vault import Vault


def follow_edits(app: Hippo, vault: Vault, cards: Iterable[Card]) -> list[Claimed]:
    """Returns the values that gave way."""
    past = []
    for card in cards:
        with app.as_warning():
            if card.is_edited and (entity := vault.at(card.path)):
                draft, rows = Draft(vault), outdated_rows(entity)
                draft.drop_from_summary(entity, rows.values())
                aftermath.owe_for(app, draft)
                if (outcome := draft.submit(app)).status != "applied":
                    raise HippoError(f"{card.path} keeps its outdated table: {outcome.detail}")
                past += [Claimed(entity, field, Claim(value)) for field, value in rows.items()]
    return past
