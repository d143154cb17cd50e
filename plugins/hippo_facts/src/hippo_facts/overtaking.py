"""Tells whether the owner spoke on a field while an episode waited.

Times cannot: a reporter chooses its own, and an edit by hand has none.
"""

from contextlib import suppress
from hashlib import sha256

from attrs import evolve, frozen

from hippo_core import records
from hippo_core.errors import HippoError
from hippo_facts.entity import Entity, Fact
from hippo_facts.episode import Episode
from hippo_facts.names import unlinked, words
from hippo_facts.precedence import Since
from hippo_facts.sealed_files import is_on_disk
from hippo_facts.vault import Vault

FOLDER = ".hippo/local/overtaking"
_SEALED = "sealed"


@frozen
class _Seen:
    mark: str
    """A short hash of a plain value, which is in the note as well."""
    source: str


@frozen
class _Record:
    """Fields are named `slug/field`."""

    entities: tuple[str, ...] = ()
    """Those that were looked at when the episode was written."""
    seen: dict[str, _Seen] | None = None
    ruled: tuple[str, ...] = ()


def record_written(vault: Vault, episode: Episode) -> None:
    """Take down what the notes hold that the episode may speak of."""
    names = list(map(unlinked, episode.about))
    if not episode.facts:
        start = len(vault.config.secrets) + 1
        names += {path[start:].partition("/")[0] for path in vault.store.walk(vault.config.secrets)}
    entities, seen = [], dict[str, _Seen]()
    for name in names:
        with suppress(HippoError):
            if entity := vault.find(name):
                entities.append(entity.slug)
                facts = entity.current_facts.items()
                seen |= {_key(entity.slug, field): _seen(vault, fact) for field, fact in facts}
    if entities:
        _save(vault, episode.id, _Record(tuple(entities), seen))


def record_ruling(vault: Vault, waiting: list[Episode], slug: str, field: str) -> None:
    for episode in waiting:
        record = _load(vault, episode.id)
        if _key(slug, field) not in record.ruled:
            _save(vault, episode.id, evolve(record, ruled=(*record.ruled, _key(slug, field))))


def since(vault: Vault, episode: Episode, entity: Entity, field: str) -> Since:
    record, key, fact = _load(vault, episode.id), _key(entity.slug, field), entity.fact(field)
    before, now = (record.seen or {}).get(key), fact and _seen(vault, fact)
    was_sealed = before is not None and before.mark == _SEALED
    if key in record.ruled or (was_sealed and not (now and now.mark == _SEALED)):
        return Since.RULED
    if now is None or now == before or entity.slug not in record.entities:
        return Since.NOTHING
    # Whatever an episode files cites that episode.
    by_hand = now.source in ("", before and before.source)
    return Since.EDITED if by_hand else Since.NOTHING


def _seen(vault: Vault, fact: Fact) -> _Seen:
    mark = _SEALED if is_on_disk(vault, fact) else sha256(fact.value.encode()).hexdigest()[:4]
    return _Seen(mark, fact.src[-1] if fact.src else "")


def _key(slug: str, field: str) -> str:
    return f"{slug}/{'_'.join(words(field))}"


def _load(vault: Vault, id: str) -> _Record:
    return records.load(_Record, vault.store, f"{FOLDER}/{id}.json") or _Record()


def _save(vault: Vault, id: str, record: _Record) -> None:
    vault.store.write(f"{FOLDER}/{id}.json", records.dump(record))
