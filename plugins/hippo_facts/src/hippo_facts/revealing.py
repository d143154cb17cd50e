"""Opens an entity's secrets. It only reads, so any store will do."""

from collections.abc import Iterator
from typing import NamedTuple

from pyrage import x25519

from hippo_core.errors import HippoError
from hippo_facts.entity import SECRET_SCHEME, Entity
from hippo_facts.keys import read_identities
from hippo_facts.names import field_name
from hippo_facts.sealed_files import Ciphertext, mismatch_warning, path_of, previous_paths
from hippo_facts.vault import Vault


class Revealed(NamedTuple):
    field: str
    value: str | None = None
    by: str | None = None
    at: str | None = None
    previous: int | None = None
    """Counts from the oldest. None for the present value."""
    problem: str | None = None


def reveal(vault: Vault, name: str, field: str | None, *, previous: bool) -> Iterator[Revealed]:
    """Each secret, or why it cannot be opened. `previous` adds earlier values, newest first."""
    entity = vault.find(name)
    references = _references(vault, entity, name)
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
            path = path_of(vault, reference)
        except HippoError as error:
            yield Revealed(key, problem=str(error))
            continue
        ciphertext = Ciphertext.read(vault.store, path)
        if ciphertext is None:
            yield Revealed(key, problem=f"{path} is missing; restore it from git, or set it again")
        else:
            if not ciphertext.describes(entity.fact(key) if entity else None):
                vault.warn(mismatch_warning(ciphertext))
            yield _opened(key, ciphertext, identities)
        earlier = previous_paths(vault.store, path) if previous else {}
        for number, older in reversed(earlier.items()):
            if ciphertext := Ciphertext.read(vault.store, older):
                yield _opened(key, ciphertext, identities)._replace(previous=number)


def _references(vault: Vault, entity: Entity | None, name: str) -> dict[str, str]:
    """By field. Files that no note points to count too, so that a revert hides no value."""
    facts = entity.current_facts if entity else {}
    references = {field: fact.value for field, fact in facts.items() if fact.is_secret}
    slug = entity.slug if entity else field_name(name).replace("_", "-")
    folder = f"{vault.config.secrets}/{slug}"
    for path in vault.store.walk(folder):
        stem = path[len(folder) + 1 :].removesuffix(".age")
        reference = f"{SECRET_SCHEME}{slug}/{stem}"
        if path.endswith(".age") and "/" not in stem and reference not in references.values():
            references.setdefault(stem, reference)
    return references


def _opened(field: str, ciphertext: Ciphertext, identities: list[x25519.Identity]) -> Revealed:
    try:
        return Revealed(field, ciphertext.open(identities), ciphertext.by, ciphertext.at)
    except HippoError as error:
        return Revealed(field, problem=str(error))
