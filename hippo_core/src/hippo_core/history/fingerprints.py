"""Finds a forgotten text again without keeping it."""

import os
import string
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from hashlib import blake2b, shake_128

from attrs import frozen

_PUNCTUATION = (string.punctuation + string.whitespace).encode()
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
    """It has so few letters that its punctuation counts too."""

    @classmethod
    def of(cls, text: str) -> "Fingerprint":
        salt, punctuated = os.urandom(16).hex(), len(_plain(text, False)) < _FEWEST_LETTERS
        plain = _plain(text, punctuated)
        hint = plain[:_HINTED_BYTES].translate(_classes(salt)).decode()
        return cls(salt, len(plain), hint, _digest(salt, plain), punctuated)

    def found_in(self, text: str) -> Iterator[str]:
        plain = _plain(text, self.punctuated)
        classes, hint = plain.translate(self._classes), self.hint.encode()
        start = classes.find(hint)
        while start >= 0:
            if _digest(self.salt, candidate := plain[start : start + self.length]) == self.digest:
                yield candidate.decode()
                return
            start = classes.find(hint, start + 1)

    @cached_property
    def _classes(self) -> bytes:
        return _classes(self.salt)


def _plain(text: str, punctuated: bool) -> bytes:
    data = unicodedata.normalize("NFC", text).lower().encode(errors="replace")
    return data if punctuated else data.translate(None, _PUNCTUATION)


def _classes(salt: str) -> bytes:
    return bytes(b"abcd"[byte % 4] for byte in shake_128(salt.encode()).digest(256))


def _digest(salt: str, plain: bytes) -> str:
    return blake2b(plain, key=salt.encode(), digest_size=8).hexdigest()
