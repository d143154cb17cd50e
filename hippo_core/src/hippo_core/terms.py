"""Turns text into search terms, the same way for every index, note and query."""

import re
import string
import unicodedata
from collections.abc import Iterator
from functools import cache

import Stemmer

_MAX_TERM = 80
_MAX_CACHED_WORDS = 150_000

_stem = Stemmer.Stemmer("english", 0).stemWord

# Words are cut out of bytes, which is several times quicker than a regular expression. Bytes
# above ASCII stay in the word, and the few words that have them are looked at more closely.
_WORD_BYTES = frozenset(f"{string.ascii_letters}{string.digits}_".encode()) | set(range(128, 256))
_SPACE_OUT = bytes(byte if byte in _WORD_BYTES else 32 for byte in range(256))

_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_CODE = re.compile(r"[A-Za-z]+[0-9]{3,}")
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
_PLAIN_LETTERS = str.maketrans("đĐøØłŁ\u0131", "dDoOlLi") | dict.fromkeys(range(0x300, 0x370))


def terms(text: str) -> list[str]:
    """The terms of `text` in order, repeats included."""
    return index_terms(text, prose=True).split()


def index_terms(text: str, *, prose: bool) -> str:
    """The terms that an index stores for a turn, with spaces between.

    A tool's text counts each word once: repetition there says little, and costs much.
    """
    words = text.encode(errors="replace").translate(_SPACE_OUT).split()
    return " ".join(map(_WORDS.__getitem__, words if prose else dict.fromkeys(words)))


def fold(text: str) -> str:
    """The text without accents, and with wide and joined letters in their plain forms."""
    if text.isascii():
        return text
    return unicodedata.normalize(
        "NFC", unicodedata.normalize("NFKD", text).translate(_PLAIN_LETTERS)
    )


def is_unspaced(term: str) -> bool:
    """Whether the term is in a script that has no spaces between words."""
    return not term.isascii() and bool((run := _runs().match(term)) and run[1])


class _Words(dict[bytes, str]):
    def __missing__(self, word: bytes) -> str:
        if len(self) > _MAX_CACHED_WORDS:
            self.clear()
        text = word.decode()
        found = _ascii_terms(text) if word.isascii() else " ".join(_unicode_terms(text))
        self[word] = found
        return found


_WORDS = _Words()


def _ascii_terms(word: str) -> str:
    """The word, and the parts of an identifier: `retryBackoff` and `retry_backoff` are alike."""
    if len(word) > _MAX_TERM:
        return ""
    lower = word.lower()
    if word.isdigit():
        return word
    if "_" in word:
        pieces = [_ascii_terms(piece) for piece in word.split("_") if piece]
        return " ".join([_stem(lower.replace("_", "")), *pieces] if len(pieces) > 1 else pieces)
    if (word[1:] == lower[1:] or word.isupper()) and (word.isalpha() or not _CODE.fullmatch(word)):
        return str(_stem(lower))
    parts = _PARTS.findall(word)
    # Random ids break into many tiny parts that mean nothing.
    if len(parts) > 3 and len(word) < 3 * len(parts):
        return lower
    return " ".join([_stem(lower), *(_stem(part.lower()) for part in parts if len(part) > 1)])


@cache
def _runs() -> re.Pattern[str]:
    return re.compile(f"([{_UNSPACED}]+)|([^\\W{_UNSPACED}]+)")


def _unicode_terms(text: str) -> Iterator[str]:
    for unspaced, word in _runs().findall(fold(text)):
        if unspaced:
            # Single characters and pairs find words of any length without a dictionary.
            yield from unspaced
            yield from (unspaced[at : at + 2] for at in range(len(unspaced) - 1))
        elif word.isascii():
            yield _ascii_terms(word)
        elif len(word) <= _MAX_TERM:
            yield _stem(word.casefold())
