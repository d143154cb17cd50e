"""Finds a forgotten text again without keeping it."""

import json
import os
import re
import string
import unicodedata
from collections.abc import Collection, Iterable
from functools import cached_property
from hashlib import blake2b, shake_128
from urllib.parse import quote

from attrs import frozen

from hippo_core.lazy import regex
from hippo_core.scrubber import ESCAPES
from hippo_core.terms import fold

_PUNCTUATION = (string.punctuation + string.whitespace).encode()
_ESCAPES = regex(ESCAPES)
_FEWEST_LETTERS = 4
_HINTED_BYTES = 8


@frozen
class Fingerprint:
    """Of a text's letters and digits, in lower case."""

    salt: str
    length: int
    hint: str
    """Two bits of each of its first bytes, so that a search hashes only a few places."""
    digest: str
    punctuated: bool = False
    """It has so few letters, or none, that its punctuation counts too."""

    @classmethod
    def of(cls, text: str) -> "Fingerprint":
        salt, letters = os.urandom(16).hex(), _plain(text, False)
        is_dotted_number = letters.isdigit() and not re.fullmatch(r"[\d -]+", text)
        punctuated = len(letters) < _FEWEST_LETTERS or is_dotted_number
        plain = _plain(text, punctuated)
        hint = plain[:_HINTED_BYTES].translate(_classes(salt)).decode()
        return cls(salt, len(plain), hint, _digest(salt, plain), punctuated)

    def found_in(self, plain: bytes) -> str | None:
        classes, hint = plain.translate(self._classes), self.hint.encode()
        start = classes.find(hint)
        while start >= 0:
            if _digest(self.salt, candidate := plain[start : start + self.length]) == self.digest:
                return candidate.decode()
            start = classes.find(hint, start + 1)
        return None

    @cached_property
    def _classes(self) -> bytes:
        return _classes(self.salt)


def as_escaped(text: str) -> set[str]:
    """The text, also without accents and as JSON, a URL or HTML would have it."""
    import html

    escaped = (json.dumps(text)[1:-1], quote(text, safe="", errors="replace"), html.escape(text))
    return {text, fold(text), *escaped}


def fingerprints_of(texts: Iterable[str]) -> frozenset[Fingerprint]:
    spellings = {spelling for text in texts for spelling in as_escaped(text)}
    return frozenset(map(Fingerprint.of, spellings))


def recovered(fingerprints: Collection[Fingerprint], text: str) -> list[str]:
    """What these were taken of, as far as `text` holds it."""
    plain = {kind: _plain(text, kind) for kind in {each.punctuated for each in fingerprints}}
    return list(filter(None, (each.found_in(plain[each.punctuated]) for each in fingerprints)))


def _plain(text: str, punctuated: bool) -> bytes:
    text = text if punctuated else _ESCAPES.sub("", text)
    data = unicodedata.normalize("NFC", text).lower().encode(errors="replace")
    return data if punctuated else data.translate(None, _PUNCTUATION)


def _classes(salt: str) -> bytes:
    return bytes(b"abcd"[byte % 4] for byte in shake_128(salt.encode()).digest(256))


def _digest(salt: str, plain: bytes) -> str:
    return blake2b(plain, key=salt.encode(), digest_size=8).hexdigest()
