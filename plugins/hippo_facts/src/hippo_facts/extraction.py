"""What an episode states: as its reporter listed it, or as a model reads it. Writes nothing."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_core.prompting import json_lines
from hippo_core.scrubber import MARK
from hippo_facts.cards import Card, alike
from hippo_facts.entity import Entity
from hippo_facts.episode import Episode
from hippo_facts.names import comparable, unlinked, words
from hippo_facts.questions import Questions
from hippo_facts.vault import AmbiguousNameError, Vault

_NO_VALUE = ("", "unknown", "n/a", "none", "null")
_CANDIDATES, _KNOWN, _SHOWN_FACTS = 5, 10, 40


class Subject(NamedTuple):
    """An entity that the episode is about. Its names may still hold a secret."""

    entity: Entity | None
    """None if it has no note yet."""
    name: str
    type: str
    aliases: Sequence[str] = ()
    domains: Sequence[str] = ()


class StatedFact(NamedTuple):
    subject: str
    field: str
    value: str
    flagged: bool = False


class Reading(NamedTuple):
    subjects: dict[str, Subject]
    """By the key with which facts and relations refer to them."""
    facts: Sequence[StatedFact]
    relations: Sequence[tuple[str, str, str]] = ()


def as_listed(vault: Vault, episode: Episode) -> Reading:
    name, types = unlinked(episode.about[0]), vault.config.types
    fields = [words(field) for field, _ in episode.facts]
    # A secret field must not become a plain one for want of a type.
    guarding = (t for t in types if any(words(f) in fields for f in types[t].secret_fields))
    kind = episode.type or next(guarding, "lore" if "lore" in types else next(iter(types)))
    facts = [StatedFact("about", field, value) for field, value in episode.facts]
    return Reading({"about": Subject(vault.find(name), name, kind.lower())}, facts)


def as_read(
    vault: Vault, episode: Episode, ask: Questions, cards: Sequence[Card], sealed: Sequence[str]
) -> Reading:
    """The model sees a numbered mark for each of the `sealed` values, which the episode repeats."""
    marks = {f"[redacted-{n}]": v for n, v in enumerate(sorted(sealed, key=len, reverse=True), 1)}
    text = episode.text
    for mark, value in marks.items():
        text = text.replace(value, mark)
    config, shown = vault.config, _shown(episode._replace(text=text))
    hinted = [entity for hint in episode.about if (entity := _find(vault, hint))]
    subjects = {each.slug: Subject(each, each.title, each.type) for each in hinted}
    known = {each.slug: each for each in (*hinted, *_alike(vault, cards, episode.text, _KNOWN))}
    types = {name: kind.description for name, kind in config.types.items()}
    for mention in ask.mentions(shown, list(map(_names, known.values())), types, config.domains):
        name, aliases = mention["name"], mention["aliases"]
        if not words(name):
            continue
        entity = _find(vault, name)
        named = " ".join((name, *aliases))
        if not entity and (near := _alike(vault, cards, named, _CANDIDATES)):
            slug = ask.match(shown, mention, list(map(described, near)))
            entity = next((each for each in near if each.slug == slug), None)
        key = entity.slug if entity else "-".join(words(name))
        subjects[key] = Subject(entity, name, mention["type"], aliases, mention["domains"])
    if not subjects:
        return Reading({}, ())
    rows = [
        described(each.entity) if each.entity else {"slug": key, "type": each.type}
        for key, each in subjects.items()
    ]
    claims = ask.claims(shown, rows, config.relations)
    facts = [
        StatedFact(fact["entity"], fact["field"], _unmarked(value, marks), fact["secret"])
        for fact in claims["facts"]
        if comparable(value := _text(fact["value"])) not in _NO_VALUE
    ]
    relations = [(each["entity"], each["rel"], each["target"]) for each in claims["relations"]]
    return Reading(subjects, facts, relations)


def _unmarked(text: str, marks: Mapping[str, str]) -> str:
    return re.sub(r"\[redacted-\d+\]", lambda found: marks.get(found[0], MARK), text)


def described(entity: Entity) -> dict[str, Any]:
    facts = list(entity.current_facts.items())[:_SHOWN_FACTS]
    return _names(entity) | {
        "summary": entity.summary or None,
        "facts": {field: {"value": fact.shown, "status": fact.status} for field, fact in facts},
        "relations": [f"{rel} {target}" for rel, target in entity.relations[:_SHOWN_FACTS]],
    }


def _names(entity: Entity) -> dict[str, Any]:
    aliases = list(entity.aliases)
    return {"slug": entity.slug, "title": entity.title, "type": entity.type, "aliases": aliases}


def _shown(episode: Episode) -> str:
    head = {"reporter": episode.agent, "kind": episode.kind, "time": clock.format_time(episode.at)}
    hints = {"about": list(episode.about), "type": episode.type, "confidence": episode.confidence}
    secret = {"holds_a_secret": episode.secret or None}
    return f"{json_lines([head | hints | secret])}\n{episode.text}"


def _find(vault: Vault, name: str) -> Entity | None:
    with suppress(AmbiguousNameError):
        return vault.find(name)
    return None


def _alike(vault: Vault, cards: Sequence[Card], text: str, limit: int) -> list[Entity]:
    found = []
    for card in alike(cards, text, limit):
        with suppress(HippoError):
            found.append(vault.at(card.path))
    return [entity for entity in found if entity]


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else str(value).lower()
