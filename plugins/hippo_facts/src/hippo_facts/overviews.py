"""The two pages that each sleep derives anew: a briefing for agents, and the owner's to-do list."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import timedelta

from hippo_core import clock
from hippo_core.notes import Note
from hippo_facts.cards import Card
from hippo_facts.config import HANDBOOK_PAGE, REVIEW_PAGE
from hippo_facts.entity_writing import as_plain_markdown, table, with_region
from hippo_facts.vault import Vault

_LISTED = 100
_BRIEFING = """\
## Working with this vault

- Look before you ask: `hippo get ENTITY` and `hippo ask-canon QUESTION`, or those tools.
- Canon is settled. A rumor awaits confirmation, and a disputed fact awaits the owner's ruling.
- Report with `hippo remember -a YOUR-ID TEXT`. For an exact value, add
  `--about ENTITY --fact FIELD=VALUE`. Leave the notes' `facts` to the curator.
- Without hippo, put each report in a Markdown file of its own in `{inbox}/YOUR-ID/`.
- Mark a report that holds a password or an ID or account number: `--secret`, or `secret: true`
  in its front matter. Only the owner can read the value back."""


def write_pages(vault: Vault, cards: Sequence[Card], failures: Mapping[str, str]) -> None:
    _write(vault, HANDBOOK_PAGE, "handbook", _handbook(vault, cards))
    _write(vault, REVIEW_PAGE, "review", _review(vault, cards, failures))


def _write(vault: Vault, name: str, region: str, content: str) -> None:
    path = vault.config.path(name)
    old = vault.note(path)
    if old and f"%% hippo:begin {region} %%" not in old.text:
        vault.warn(f"{path} is not hippo's page, so it is left alone; rename it to get one")
        return
    new = with_region(old or Note(path, f"# {region.capitalize()}\n"), region, content)
    if new != old:
        vault.store.write(path, new.data)


def _handbook(vault: Vault, cards: Sequence[Card]) -> str:
    config, counts = vault.config, Counter(card.type for card in cards)
    types = [
        (name, kind.description, f"{counts[name]:,}", ", ".join(kind.secret_fields))
        for name, kind in config.types.items()
    ]
    party = (vault.at(card.path) for card in cards if card.type == "party")
    authority = [
        f"[[{each.slug}]]: {as_plain_markdown(', '.join(each.authority))}"
        for each in party
        if each and each.authority
    ]
    return "\n\n".join(
        [
            _BRIEFING.format(inbox=config.inbox),
            f"## Types\n\n{table(('Type', 'Meaning', 'Notes', 'Secret fields'), types)}",
            _section("Authority", authority),
            _section("Domains", list(map(as_plain_markdown, config.domains))),
            _section("Relations", list(map(as_plain_markdown, config.relations))),
        ]
    )


def _review(vault: Vault, cards: Sequence[Card], failures: Mapping[str, str]) -> str:
    days = min(vault.config.stale_after_days, 36_500)
    oldest = f"{clock.now() - timedelta(days=days):%Y-%m-%d}"
    linked = {link for card in cards for link in card.links}
    sections = {
        "Episodes that failed": [as_plain_markdown(f"{id}: {why}") for id, why in failures.items()],
        "Disputes": [f"[[{dispute.id}]]" for dispute in vault.disputes()],
        "Rumors": [f"[[{card.slug}]]: {', '.join(card.rumors)}" for card in cards if card.rumors],
        f"Canon unconfirmed for {days} days": [
            f"[[{card.slug}]]: {field}, since {at}"
            for card in cards
            for field, at in card.confirmed.items()
            if at < oldest
        ],
        "Entities with no link to or from another": [
            f"[[{card.slug}]]"
            for card in cards
            if not card.links and card.type != "party" and card.slug.casefold() not in linked
        ],
    }
    return "\n\n".join(_section(title, items) for title, items in sections.items())


def _section(title: str, items: Sequence[str]) -> str:
    if len(items) > _LISTED:
        items = [*items[:_LISTED], f"and {len(items) - _LISTED:,} more"]
    lines = "\n".join(f"- {item}" for item in items)
    return f"## {title}\n\n{lines or 'None.'}"
