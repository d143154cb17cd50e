"""Keeps sealed values out of what a sleep shows and files, and erases them wherever they are."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.history import all_erased, erase_text, keep_out
from hippo_core.notes import Note
from hippo_core.redaction import is_everyday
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
    slug: str = ""
    field: str = ""
    sure: bool = True

    @property
    def is_everyday(self) -> bool:
        return is_everyday(self.text, is_credential=self.sure)

    @property
    def is_distinctive(self) -> bool:
        return len(self.text) >= DISTINCTIVE and not self.is_everyday

    def is_meant_in(self, line: str) -> bool:
        """Elsewhere 8080 is a port, and postgres a database."""
        said, entity, field = set(words(line)), set(words(self.slug)), set(words(self.field))
        if self.is_everyday:
            return entity | field <= said
        return not said.isdisjoint(entity | field)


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
            found.append(Value(text.strip(), slug, secret.field, secret.sure))
    return found


class Eraser:
    """A value that is short or an everyday word goes only from the lines that speak of it."""

    def __init__(self, values: Sequence[Value]) -> None:
        self._anywhere = Scrubber(sealed=(each.text for each in values if each.is_distinctive))
        self._by_line = [(Scrubber(sealed=[v.text]), v) for v in values if not v.is_distinctive]

    def __call__(self, text: str) -> str:
        text = self._anywhere.scrub(text)
        for scrubber, value in self._by_line:
            if scrubber.finds(text):
                text = "".join(
                    scrubber.scrub(line) if value.is_meant_in(line) else line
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
        texts = (each.text for each in values if _stands_out(each.text))
        self._seen |= {text for text in texts if not is_everyday(text, is_credential=True)}
        self._scrubber = Scrubber(sealed=self._seen)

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
    if not all(each.is_distinctive for each in sure):
        app.warn(
            f"a secret of under {DISTINCTIVE} characters, or an everyday word, is not erased "
            "from history, except beside the name of its entity or field"
        )
    if codes := [e.text for e in sure if len(e.text) < DISTINCTIVE and _stands_out(e.text)]:
        erase_from_inbox(app, vault, Scrubber(codes).scrub)
    erase_text(app, Eraser(values))
    keep_out(app, [each.text for each in sure if each.is_distinctive])
