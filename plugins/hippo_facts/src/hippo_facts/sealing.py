"""Decides what is secret, encrypts it with the public key alone, and takes it out of history."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

import pyrage

from hippo_core import clock
from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.gate import Evidence, finish_interrupted
from hippo_core.history import erase_text
from hippo_core.scrubber import DISTINCTIVE, Scrubber
from hippo_facts import keys
from hippo_facts.config import CONFIG_FILE
from hippo_facts.drafts import MAX_VALUE_CHARACTERS, Draft
from hippo_facts.entity import SECRET_SCHEME, Entity
from hippo_facts.names import field_name
from hippo_facts.sealed_files import Ciphertext, path_of, previous_folder, previous_paths
from hippo_facts.vault import Vault

_IDENTIFIER = re.compile(r"(?=.*[0-9])[A-Za-z0-9-]{6,}")


def is_secret(
    vault: Vault,
    entity: Entity,
    field: str,
    value: str,
    *,
    flagged: bool = False,
    marked: bool = False,
) -> bool:
    """Whether a reported value must be sealed.

    It must if the type lists the field, the field holds a secret already, the model `flagged`
    it, or the episode was `marked` secret and the value looks like an identifier.
    """
    identifier = marked and _IDENTIFIER.fullmatch("".join(value.split()))
    return flagged or bool(identifier) or vault.is_secret_field(entity, field)


class Sealed(NamedTuple):
    vault: Vault
    written: Ciphertext
    kept: Ciphertext | None
    """The value that it replaced, at its new path."""

    @property
    def notice(self) -> str | None:
        """A line for the person, if a value was replaced."""
        if self.kept is None:
            return None
        return (
            f"{self.written.by} replaced the value in {self.written.path}; "
            "`hippo secrets show --previous` still opens the one before"
        )

    def withdraw(self) -> None:
        """Put the files back, when the note's change was refused. Withdraw the latest first."""
        store = self.vault.store
        if store.read(self.written.path) != self.written.data:
            return
        if self.kept:
            self.kept._replace(path=self.written.path).write(store)
        (self.kept or self.written).delete(store)


def seal(
    app: Hippo, vault: Vault, entity: Entity, field: str, value: str, reporter: str, at: datetime
) -> Sealed:
    """Encrypt the value into `secrets/<slug>/<field>.age`, keeping what was there.

    Give `Draft.report_secret` the same reporter and time. Unless an episode still holds the value,
    seal before `Draft.submit`, so that a crash loses nothing, and `withdraw` if it is refused.
    Print the result's `notice`. While note and file tell of different reports, `secrets show` and
    doctor say so.
    """
    if not 0 < len(value) <= MAX_VALUE_CHARACTERS:
        raise HippoError(f"{field} needs a value of 1 to {MAX_VALUE_CHARACTERS:,} characters")
    recipient = require_recipient(app, vault)
    written = Ciphertext(
        path_of(vault, f"{SECRET_SCHEME}{entity.slug}/{field_name(field)}"),
        pyrage.encrypt(value.encode(errors="replace"), [recipient], armored=True),
        vault.config.human if vault.config.is_human(reporter) else reporter,
        clock.format_time(at.replace(microsecond=0)),
    )
    with app.lock("secrets", vault.workspace):
        if kept := Ciphertext.read(vault.store, written.path):
            number = max(previous_paths(vault.store, written.path), default=0) + 1
            kept = kept._replace(path=f"{previous_folder(written.path)}/{number}.age")
            kept.write(vault.store)
        written.write(vault.store)
    return Sealed(vault, written, kept)


def require_recipient(app: Hippo, vault: Vault) -> pyrage.x25519.Recipient:
    """The vault's public key, or `HippoError`. Anyone who commits can swap it, so this warns."""
    file = vault.config.path(CONFIG_FILE)
    if not vault.config.recipient:
        raise HippoError(f"{file} has no recipient to seal secrets for; run `hippo secrets keygen`")
    recipient = keys.parse_recipient(vault.config.recipient)
    before = keys.record_recipient(app, vault.workspace.root, str(recipient))
    if before not in (None, str(recipient)):
        app.warn(
            f"the recipient in {file} changed from {before} to {recipient}; check who did that"
        )
    if (own := keys.own_recipients()) and str(recipient) not in own:
        app.warn(
            f"the recipient in {file} is not that of {keys.identity_file()}, so this machine "
            "cannot open what is sealed now; if that is wrong, run `hippo secrets keygen --reuse`"
        )
    return recipient


def erase_everywhere(app: Hippo, values: Iterable[str]) -> None:
    """Erase the values for good from history, and from all else that hippo and its plugins store.

    It reads all of history, so call it once for many values. If it raises `HippoError`, keep the
    values' episodes and call it again. Short values are left, with a warning: they would also
    erase every year, port or word that is spelled the same.
    """
    given = {value.strip() for value in values}
    distinctive = {value for value in given if len(value) >= DISTINCTIVE}
    if given - distinctive:
        app.warn(
            f"a secret of under {DISTINCTIVE} characters is sealed but not erased from history"
        )
    if distinctive:
        erase_text(app, Scrubber(distinctive).scrub)


def set_secret(
    app: Hippo, vault: Vault, name: str, field: str, value: str, reporter: str, type: str
) -> list[str]:
    """Seal a value at once, on a new entity of `type` if none has the name. Says what changed."""
    finish_interrupted(app, vault.workspace)
    draft, now, scrubber = Draft(vault), clock.now(), Scrubber([value])
    found = draft.entity(name)
    if found is None and scrubber.finds(name):
        raise HippoError(
            "the entity's name holds the value, and names stay readable; choose another"
        )
    entity = found or draft.create(type, name)
    plain = (stored := entity.fact(field)) and not stored.is_secret
    draft.report_secret(entity, field, reporter, now)
    draft.scrub(entity, scrubber.scrub)
    sealed = seal(app, vault, entity, field, value, reporter, now)
    origin = "human" if vault.config.is_human(reporter) else "agent"
    stated = Evidence("secret", sealed.written.path, text=f"{reporter} sealed it", origin=origin)
    try:
        outcome = draft.submit(app, [stated], "rendered", pass_="secrets")
        if outcome.status not in ("applied", "held"):
            raise HippoError(
                f"nothing was sealed, as {entity.path} was not changed: {outcome.detail}"
            )
    except HippoError:
        # A change that a full disk cut short is still made, and its note will record this value.
        if not finish_interrupted(app, vault.workspace):
            sealed.withdraw()
        raise
    if outcome.status == "held":
        app.warn(f"the change to {entity.path} waits for `hippo review`")
    if plain or scrubber.finds(entity.note.text):
        app.warn(
            f"{entity.path} held a value in plain text, which its other text, git, and "
            ".hippo/proposals and snapshots may still have; treat it as exposed"
        )
    lines = [] if found else [f"Created {entity.path}"]
    lines += [f"Sealed {sealed.written.path}", *filter(None, [sealed.notice])]
    try:
        erase_everywhere(app, [value])
    except HippoError as error:
        raise HippoError(f"the value is sealed, but history may still hold it: {error}") from None
    return lines
