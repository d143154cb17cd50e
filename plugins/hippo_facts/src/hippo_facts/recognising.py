"""Lets this machine recognise the values that another, or an earlier release, sealed."""

import re
from collections.abc import Iterator
from contextlib import suppress

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.history import all_erased, keep_out
from hippo_core.scrubber import MARK
from hippo_facts.hiding import Value
from hippo_facts.keys import read_identities
from hippo_facts.names import words
from hippo_facts.sealed_files import EPISODES, Ciphertext
from hippo_facts.secrecy import DATE, looks_secret
from hippo_facts.vault import Vault

_FILE = re.compile(r"([^/]+)/([^/.]+)(?:\.\w+/\d+)?\.age")


def keep_sealed_out(app: Hippo, vault: Vault) -> None:
    """Without the identity it does nothing."""
    if values := {each.text for each in _opened(vault) if each.sure and each.is_distinctive}:
        known = all_erased(app)
        keep_out(app, [value for value in values if words(known.clean(value)) != words(MARK)])


def _opened(vault: Vault) -> Iterator[Value]:
    """A file does not say why it was sealed, so its field and its value have to."""
    listed = [words(f) for kind in vault.config.types.values() for f in kind.secret_fields]
    try:
        identities = read_identities()
    except HippoError:
        return
    for path in vault.store.walk(vault.config.secrets):
        named = _FILE.fullmatch(path[len(vault.config.secrets) + 1 :])
        with suppress(HippoError):  # `secrets show` tells what cannot be opened.
            if named and named[1] != EPISODES and (sealed := Ciphertext.read(vault.store, path)):
                text, slug, field = sealed.open(identities).strip(), named[1], named[2]
                likely = looks_secret(field, text) and not DATE.fullmatch(text)
                if words(text) != words(slug):
                    yield Value(text, slug, field, likely or words(field) in listed)
