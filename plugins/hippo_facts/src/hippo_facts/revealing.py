"""Opens an entity's secrets. It only reads, so any store will do."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pyrage import x25519

from hippo_core.errors import HippoError
from hippo_facts.entity import SECRET_SCHEME, Entity, Fact
from hippo_facts.episode import is_episode_id
from hippo_facts.keys import read_identities
from hippo_facts.names import field_name
from hippo_facts.sealed_files import (
    OFFERED,
    PREVIOUS,
    Ciphertext,
    SealedField,
    episode_path,
    mismatch_warning,
)
from hippo_facts.vault import Vault


class Revealed(NamedTuple):
    field: str
    value: str | None = None
    by: str | None = None
    at: str | None = None
    previous: int | None = None
    """Counts from the oldest. None for the present value."""
    offered: bool = False
    """It waits for a ruling or a review."""
    problem: str | None = None


def reveal(vault: Vault, name: str, field: str | None, *, previous: bool) -> Iterator[Revealed]:
    """Each secret, or why it cannot be opened. `previous` adds earlier values, newest first."""
    if is_episode_id(name) and (text := Ciphertext.read(vault.store, episode_path(vault, name))):
        yield _opened("text", text, read_identities())
        return
    entity = vault.find(name)
    references = _references(vault, entity, name, previous)
    if field:
        wanted = field_name(field)
        references = {key: value for key, value in references.items() if field_name(key) == wanted}
    if not references:
        if entity is None:
            raise HippoError(f"no entity is named {name!r}; find it with `hippo recall`")
        what = f"no secret named {field!r}" if field else "no secrets"
        raise HippoError(f"{entity.slug} has {what}; `hippo get {entity.slug}` lists its facts")
    identities = read_identities()
    for key, reference in references.items():
        try:
            sealed = SealedField(vault, reference)
        except HippoError as error:
            yield Revealed(key, problem=str(error))
            continue
        fact = entity.fact(key) if entity else None
        fact = fact if fact and fact.is_secret else None
        if value := _value(vault, sealed, fact):
            yield _opened(key, value, identities)
        elif fact or not previous:
            advice = "restore it from git, or set it again"
            yield Revealed(key, problem=f"{sealed.path} is missing; {advice}")
        yield from _others(key, sealed, value, identities) if previous else ()


def _value(vault: Vault, sealed: SealedField, fact: Fact | None) -> Ciphertext | None:
    if fact and (recorded := sealed.of(fact.claim)):
        return recorded
    if current := sealed.current:
        vault.warn(mismatch_warning(current))
    return current


def _others(
    field: str, sealed: SealedField, value: Ciphertext | None, identities: list[x25519.Identity]
) -> Iterator[Revealed]:
    for offered in (*reversed(sealed.numbered(OFFERED).values()), sealed.current):
        if offered and offered != value:
            yield _opened(field, offered, identities)._replace(offered=True)
    for number, older in reversed(sealed.numbered(PREVIOUS).items()):
        if older != value:
            yield _opened(field, older, identities)._replace(previous=number)


def _references(vault: Vault, entity: Entity | None, name: str, previous: bool) -> dict[str, str]:
    """By field. Files that no note points to count too, so that a revert hides no value."""
    facts = entity.current_facts if entity else {}
    references = {field: fact.value for field, fact in facts.items() if fact.is_secret}
    slug = entity.slug if entity else field_name(name).replace("_", "-")
    folder = f"{vault.config.secrets}/{slug}"
    pattern = r"([^/]+)(?:\.\w+/\d+)?\.age" if previous else r"([^/]+)\.age"
    for path in vault.store.walk(folder):
        file = re.fullmatch(pattern, path[len(folder) + 1 :])
        if file and (reference := f"{SECRET_SCHEME}{slug}/{file[1]}") not in references.values():
            references.setdefault(file[1], reference)
    return references


def _opened(field: str, ciphertext: Ciphertext, identities: list[x25519.Identity]) -> Revealed:
    try:
        return Revealed(field, ciphertext.open(identities), ciphertext.by, ciphertext.at)
    except HippoError as error:
        return Revealed(field, problem=str(error))
