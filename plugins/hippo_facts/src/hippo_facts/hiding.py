"""Keeps sealed values out of what a sleep shows and files, and erases them wherever they are."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.history import all_erased, erase_text, keep_out
from hippo_core.notes import Note
from hippo_core.scrubber import DISTINCTIVE, Scrubber
from hippo_facts.episode import Episode
from hippo_facts.erasing import erase_text as erase_from_inbox
from hippo_facts.names import words
from hippo_facts.progress import Secret
from hippo_facts.secrecy import DATE
from hippo_facts.unfiling import unfile, warn_of_prose
from hippo_facts.vault import Vault

_YEAR = re.compile(r"(?:19|20)\d\d")
_SHORTEST_CODE = 4


class Value(NamedTuple):
    text: str
    names: str
    """Its entity's and its field's."""
    sure: bool = True


def values_of(vault: Vault, episode: Episode, secrets: Iterable[Secret]) -> list[Value]:
    """Those to look for elsewhere. A date or a name that was only sealed along is not."""
    found = []
    for secret in secrets:
        text, slug = secret.value(episode), Note(secret.note, "").name
        if secret.sure or (
            _stands_out(text)
            and not DATE.fullmatch(text)
            and not Scrubber([text]).finds(f"{slug} {secret.field}")
            and all(words(text) != words(Note(path, "").name) for path in vault.paths())
        ):
            found.append(Value(text.strip(), f"{slug} {secret.field}", secret.sure))
    return found


class Eraser:
    """A short value goes only from a line that names its entity or field: 8080 is also a port."""

    def __init__(self, values: Sequence[Value]) -> None:
        self._long = Scrubber(each.text for each in values if len(each.text) >= DISTINCTIVE)
        self._short = [
            (Scrubber([each.text]), set(words(each.names)))
            for each in values
            if len(each.text) < DISTINCTIVE
        ]

    def __call__(self, text: str) -> str:
        text = self._long.scrub(text)
        for scrubber, names in self._short:
            if scrubber.finds(text):
                text = "".join(
                    line if names.isdisjoint(words(line)) else scrubber.scrub(line)
                    for line in text.splitlines(keepends=True)
                )
        return text


class Hidden:
    """The values that one run has seen, and those sealed or forgotten on this machine."""

    def __init__(self, app: Hippo) -> None:
        self._sealed = all_erased(app)
        self._seen: set[str] = set()
        self._scrubber = Scrubber(())

    def add(self, values: Iterable[Value]) -> None:
        self._seen |= {each.text for each in values if _stands_out(each.text)}
        self._scrubber = Scrubber(self._seen)

    def found(self, text: str) -> list[str]:
        """As the text spells them."""
        return list(dict.fromkeys(self._scrubber.spellings(text) + self._sealed.spellings(text)))

    def scrub(self, text: str) -> str:
        return self._sealed.clean(self._scrubber.scrub(text))


def _stands_out(text: str) -> bool:
    is_code = len(text) >= _SHORTEST_CODE and not text.isalpha() and not _YEAR.fullmatch(text)
    return is_code or len(text) >= DISTINCTIVE


def erase_from_notes(
    app: Hippo, vault: Vault, values: Sequence[Value], *, prose: bool = False
) -> bool:
    """Everyday words that were only sealed along stay in what the team has already filed."""
    sure = [each for each in values if each.sure]
    return bool(sure) and unfile(app, vault, Eraser(sure), prose=prose)


def erase_everywhere(
    app: Hippo, vault: Vault, values: Sequence[Value], *, prose: bool = False
) -> None:
    """Erase the values for good from the vault, history, and all else that hippo stores.

    It reads all of history, so call it once for many values. If it raises `HippoError`, keep the
    values' episodes and call it again.
    """
    if not values:
        return
    sure = [each for each in values if each.sure]
    erase_from_notes(app, vault, values, prose=prose)
    warn_of_prose(app, vault, Eraser(sure))
    if any(len(each.text) < DISTINCTIVE for each in values):
        app.warn(
            f"a secret of under {DISTINCTIVE} characters is not erased from history, "
            "except beside the name of its entity or field"
        )
    if codes := [e.text for e in values if len(e.text) < DISTINCTIVE and _stands_out(e.text)]:
        erase_from_inbox(app, vault, Scrubber(codes).scrub)
    erase_text(app, Eraser(values))
    keep_out(app, [each.text for each in sure if len(each.text.strip()) >= DISTINCTIVE])
