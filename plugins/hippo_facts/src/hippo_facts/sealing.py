"""Encrypts a value with the public key alone, and keeps a field's files in step with its note."""

from collections.abc import Collection
from datetime import datetime

import pyrage

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_facts import keys
from hippo_facts.config import CONFIG_FILE
from hippo_facts.drafts import check_length
from hippo_facts.entity import Entity
from hippo_facts.episode import Episode
from hippo_facts.sealed_files import (
    OFFERED,
    PREVIOUS,
    Ciphertext,
    SealedField,
    episode_path,
    reference_to,
)
from hippo_facts.vault import Vault


def seal(
    app: Hippo,
    vault: Vault,
    reference: str,
    value: str,
    reporter: str,
    at: datetime,
    episode: str | None = None,
    *,
    is_value: bool = True,
) -> Ciphertext:
    """Encrypt the value beside the field's others. It displaces none before `settle`.

    Give `Draft.report_secret` the same reporter, time and episode. Seal before `Draft.submit`, and
    `withdraw` it if that is refused.
    """
    check_length(reference.rpartition("/")[2], value)
    by = vault.config.human if vault.config.is_human(reporter) else reporter
    moment = clock.format_time(at.replace(microsecond=0))
    new = Ciphertext("", _encrypted(app, vault, value), by, moment, episode)
    with app.lock("secrets", vault.workspace):
        return SealedField(vault, reference).offer(new, is_value=is_value)


def withdraw(app: Hippo, vault: Vault, sealed: Ciphertext) -> None:
    with app.lock("secrets", vault.workspace):
        if vault.store.read(sealed.path) == sealed.data:
            sealed.delete(vault.store)


def seal_text(app: Hippo, vault: Vault, episode: Episode) -> Ciphertext:
    sealed = Ciphertext(episode_path(vault, episode.id), _encrypted(app, vault, episode.statement))
    sealed.write(vault.store)
    return sealed


def _encrypted(app: Hippo, vault: Vault, text: str) -> bytes:
    recipient = require_recipient(app, vault)
    return bytes(pyrage.encrypt(text.encode(errors="replace"), [recipient], armored=True))


def settle(
    app: Hippo,
    vault: Vault,
    entity: Entity,
    field: str,
    waiting: Collection[str] = (),
    chosen: Ciphertext | None = None,
) -> str | None:
    """Give the field's own file the value that its note records, or else the `chosen` one.

    Offers become earlier values, unless a dispute lists them or their episode is `waiting`.
    Returns a line for the person, if a value was replaced.
    """
    sealed, fact = SealedField(vault, reference_to(entity.slug, field)), entity.fact(field)
    dispute = vault.dispute(entity, field)
    with app.lock("secrets", vault.workspace):
        if fact and fact.value == reference_to(entity.slug, field):
            chosen = chosen or sealed.of(fact.claim)
        replaced = chosen is not None and sealed.promote(chosen)
        for offered in sealed.numbered(OFFERED).values():
            is_claimed = dispute.is_open and any(map(offered.describes, dispute.claims))
            if not is_claimed and offered.episode not in waiting:
                sealed.retire(offered)
    if not (chosen and replaced):
        return None
    return (
        f"{chosen.by} replaced the value in {sealed.path}; "
        "`hippo secrets show --previous` still opens the one before"
    )


def settle_all(app: Hippo, vault: Vault, waiting: Collection[str]) -> None:
    """Catches up with reverts and crashes."""
    start = len(vault.config.secrets) + 1
    folders = {path[start:].rpartition("/")[0] for path in vault.store.walk(vault.config.secrets)}
    fields = (folder.rpartition(".") for folder in folders)
    for name in sorted({name for name, _, kind in fields if kind in (OFFERED, PREVIOUS)}):
        slug, _, field = name.partition("/")
        with app.as_warning():
            if (entity := vault.find(slug)) and entity.slug == slug:
                settle(app, vault, entity, field, waiting)


def require_recipient(app: Hippo, vault: Vault) -> pyrage.x25519.Recipient:
    """The vault's public key, or `HippoError`. Anyone who commits can swap it, so this checks."""
    file = vault.config.path(CONFIG_FILE)
    if not vault.config.recipient:
        raise HippoError(f"{file} has no recipient to seal secrets for; run `hippo secrets keygen`")
    recipient = keys.parse_recipient(vault.config.recipient)
    before, own = keys.last_recipient(app, vault.workspace.root), keys.own_recipients()
    if before not in (None, str(recipient)) and str(recipient) not in own:
        raise HippoError(
            f"the recipient in {file} changed from {before} to {recipient}; find out who did "
            "that, and then restore it or run `hippo secrets trust`"
        )
    keys.record_recipient(app, vault.workspace.root, str(recipient))
    if own and str(recipient) not in own:
        app.warn(
            f"the recipient in {file} is not that of {keys.identity_file()}, so this machine "
            "cannot open what is sealed now; if that is wrong, run `hippo secrets keygen --reuse`"
        )
    return recipient
