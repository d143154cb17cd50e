"""A card for each entity, cached so that a sleep parses only the notes that changed."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from heapq import nlargest
from typing import NamedTuple

from attrs import frozen

from hippo_core.errors import HippoError
from hippo_core.notes import link_targets
from hippo_core.records import read_record
from hippo_core.terms import TERMS_VERSION, terms
from hippo_facts.entity import Entity
from hippo_facts.entity_writing import outdated_rows
from hippo_facts.vault import Vault

CACHE, _VERSION = ".hippo/local/roster.json", 2


class Card(NamedTuple):
    """It has names and times, and never a value."""

    path: str
    stamp: str
    slug: str
    type: str
    terms: list[str]
    """Of its slug, title and aliases."""
    links: list[str]
    rumors: list[str]
    confirmed: dict[str, str]
    """When each canon field was last confirmed."""
    is_edited: bool
    """Whether its table gives a value that its front matter does not."""


@frozen
class _Cache:
    cards: list[Card]


def all_cards(vault: Vault) -> list[Card]:
    cached, cards, root = _cached(vault), [], str(vault.workspace.root)
    for path in vault.paths():
        try:
            status = os.stat(f"{root}/{path}")
            stamp = f"{status.st_mtime_ns}-{status.st_size}-{TERMS_VERSION}"
            card = cached.get(path)
            if card and card.stamp == stamp:
                cards.append(card)
            elif entity := vault.at(path):
                cards.append(card_of(entity, stamp))
        except (HippoError, OSError) as error:
            vault.warn(str(error))
    if cards != list(cached.values()):
        vault.store.write(CACHE, json.dumps({"version": _VERSION, "cards": cards}).encode())
    return cards


def alike(cards: Sequence[Card], text: str, limit: int) -> list[Card]:
    """The cards whose names have most in common with the text."""
    wanted = set(terms(text))
    sharing = (card for card in cards if not wanted.isdisjoint(card.terms))
    return nlargest(limit, sharing, lambda c: len(wanted & {*c.terms}) ** 2 / len(c.terms))


def _cached(vault: Vault) -> dict[str, Card]:
    with suppress(HippoError):
        cache = read_record(_Cache, vault.store.read(CACHE) or b"", CACHE, version=_VERSION)
        return {card.path: card for card in cache.cards}
    return {}


def card_of(entity: Entity, stamp: str = "") -> Card:
    facts = entity.current_facts.items()
    targets = [*link_targets(entity.prose), *(each.target for each in entity.relations)]
    return Card(
        entity.path,
        stamp,
        entity.slug,
        entity.type,
        sorted(set(terms(" ".join((entity.slug, entity.title, *entity.aliases))))),
        sorted({target.rpartition("/")[2].casefold().removesuffix(".md") for target in targets}),
        [field for field, fact in facts if fact.status == "rumor"],
        {field: fact.at[:10] for field, fact in facts if fact.status == "canon" and fact.at},
        bool(outdated_rows(entity)),
    )
