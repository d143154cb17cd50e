"""Entities, facts and disputes as people and agents read them: a secret is a lock."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hippo_core.errors import HippoError
from hippo_core.notes import Note
from hippo_core.redaction import redact
from hippo_core.text import one_line
from hippo_facts.disputes import Dispute
from hippo_facts.entity import LOCK, SECRET_SCHEME, Claim, Entity, Fact, from_plain_markdown
from hippo_facts.names import words
from hippo_facts.sealed_files import is_on_disk
from hippo_facts.vault import Vault
from hippo_recall.hookspecs import NoteText


def look_up(vault: Vault, name: str) -> Entity:
    """Raises `HippoError` with suggestions on a miss."""
    if entity := vault.find(name):
        return entity
    from difflib import get_close_matches

    slugs, wanted = [Note(path, "").name for path in vault.paths()], "-".join(words(name))
    holding = [slug for slug in slugs if wanted and wanted in slug]
    near = holding[:5] or get_close_matches(wanted[:100], slugs, 5)
    hint = f"the nearest are {', '.join(near)}" if near else "search with `hippo recall`"
    raise HippoError(f"no entity is named {one_line(name, 80)!r}; {hint}")


def fact_json(vault: Vault, entity: Entity, field: str, fact: Fact) -> dict[str, Any]:
    """A secret field is locked even where somebody typed its value into the note."""
    secret = vault.is_secret_field(entity, field)
    return {
        "field": field,
        **_claim_json(vault, fact.claim, secret=secret),
        "secret": secret,
        "sealed": is_on_disk(vault, fact),
        "status": fact.status,
        "seen_by": list(fact.seen_by),
        "was": [_claim_json(vault, claim, secret=secret) for claim in fact.was],
    }


def dispute_json(vault: Vault, dispute: Dispute) -> dict[str, Any]:
    try:
        entity = vault.find(dispute.entity)
    except HippoError as error:
        vault.warn(str(error))
        entity = None
    secret = entity is not None and vault.is_secret_field(entity, dispute.field)
    return {
        "kind": "dispute",
        "id": dispute.id,
        "path": dispute.note.path,
        "entity": dispute.entity,
        "field": dispute.field,
        "secret": secret,
        "sealed": any(claim.is_secret for claim in dispute.claims[1:]),
        "claims": [_claim_json(vault, claim, secret=secret) for claim in dispute.claims],
    }


def disputes_over(vault: Vault, entity: Entity, fields: Iterable[str]) -> list[dict[str, Any]]:
    found = []
    for field in fields:
        try:
            if entity.facts[field].status == "disputed":
                found.append(vault.dispute(entity, field))
        except HippoError as error:
            vault.warn(str(error))
    return [dispute_json(vault, dispute) for dispute in found if dispute.is_open]


def entity_json(vault: Vault, entity: Entity) -> dict[str, Any]:
    return {
        "slug": entity.slug,
        "title": entity.title,
        "type": entity.type,
        "path": entity.path,
        "aliases": list(entity.aliases),
        "tags": list(entity.tags),
        "summary": from_plain_markdown(entity.summary),
        "facts": [fact_json(vault, entity, *each) for each in entity.current_facts.items()],
        "relations": [relation._asdict() for relation in entity.relations],
        "disputes": disputes_over(vault, entity, entity.facts),
        "prose": redact(entity.prose),
    }


def fact_line(fact: dict[str, Any]) -> str:
    # The redactor would take whatever follows `password:` for one.
    stated = f"{fact['field']} {LOCK}" if fact["secret"] else f"{fact['field']}: {_value(fact)}"
    warning = ", but no sealed value is on file" if fact["secret"] and not fact["sealed"] else ""
    return f"{stated} ({fact['status']}, {_provenance(fact)}){warning}"


def dispute_lines(dispute: dict[str, Any]) -> Iterator[str]:
    yield f"{dispute['id']}: reports disagree on {dispute['field']} of {dispute['entity']}"
    for number, claim in enumerate(dispute["claims"], 1):
        yield f"  {number}  {_value(claim)} ({_provenance(claim)})"


def entity_lines(entity: dict[str, Any]) -> Iterator[str]:
    yield f"{entity['title']} ({entity['type']}, {entity['path']})"
    yield from (f"{key}: {', '.join(entity[key])}" for key in ("aliases", "tags") if entity[key])
    parts = [
        entity["summary"],
        "\n".join(map(fact_line, entity["facts"])),
        "\n".join(f"{each['rel']} → {each['target']}" for each in entity["relations"]),
        *("\n".join(dispute_lines(dispute)) for dispute in entity["disputes"]),
        entity["prose"],
    ]
    yield from (f"\n{part}" for part in parts if part)


def note_texts(vault: Vault, notes: Sequence[Note]) -> Iterator[NoteText]:
    """For `recall`: the path and readable text of each entity among the notes."""
    for note in notes:
        try:
            entity = vault.parse(note) if vault.type_at(note.path) else None
        except HippoError as error:
            vault.warn(str(error))
            continue
        if entity and (entity.facts or entity.relations or entity.summary):
            facts = (fact_json(vault, entity, *each) for each in entity.current_facts.items())
            parts = [
                f"{entity.title} ({entity.type})",
                from_plain_markdown(entity.summary),
                *map(fact_line, facts),
                *(f"{rel} → {target}" for rel, target in entity.relations),
                entity.prose,
            ]
            yield NoteText(note.path, " · ".join(filter(None, parts)))


def _claim_json(vault: Vault, claim: Claim, *, secret: bool) -> dict[str, Any]:
    return {
        "value": LOCK if secret or claim.value.startswith(SECRET_SCHEME) else claim.value,
        "by": claim.by or vault.config.human,
        "at": claim.at,
        "src": list(claim.src),
    }


def _value(claim: dict[str, Any]) -> str:
    return " ".join(claim["value"].splitlines())


def _provenance(claim: dict[str, Any]) -> str:
    sources = " ".join(claim["src"][-3:])
    parts = (f"by {claim['by']}", (claim["at"] or "")[:10], sources and f"from {sources}")
    return ", ".join(filter(None, parts))
