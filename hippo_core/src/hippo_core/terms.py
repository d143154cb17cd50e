"""Turns text into search terms, the same way for every index, note and query."""

import re
import string
from collections.abc import Iterator
from functools import cache
from itertools import filterfalse

import Stemmer

from hippo_core.lazy import regex
from hippo_core.letters import MARKS, fold
from hippo_core.word_forms import forms_of_output, forms_of_prose, is_form

__all__ = [
    "TERMS_VERSION",
    "fold",
    "forms",
    "index_terms",
    "is_unspaced",
    "plain_words",
    "spellings",
    "terms",
]

TERMS_VERSION = f"2 {Stemmer.version()}"
"""Changes when some text gets other terms or forms. Whatever keeps them can note this too."""

_MAX_TERM = 80
_MAX_CACHED_WORDS = 100_000

_stem = Stemmer.Stemmer("english", 0).stemWord

# Words are cut out of bytes, which is several times quicker than a regular expression. Bytes
# above ASCII stay in the word, and the few words that have them are looked at more closely.
_WORD_BYTES = frozenset(f"{string.ascii_letters}{string.digits}_".encode()) | set(range(128, 256))
_SPACE_OUT = bytes(byte if byte in _WORD_BYTES else 32 for byte in range(256))

_ENDINGS = (
    "s e es ed ing y ying er ers or ors ion ions ate ates ated ating ation ations ator ize ized "
    "ization ment ments ly al ity ive able ence ent ency encies"
)
_LINE_NUMBER = regex(r"\n *[0-9]+(?:\t|→)".encode())
_PARTS = regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_WORD_PARTS = regex(rb"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])|[0-9]{3,}")
_LOWER_AND_SPLIT = bytes(range(256)).lower().replace(b"_", b" ")
_CODE = regex(r"[A-Za-z]+[0-9]{3,}")
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
_RANGES = list(zip(_UNSPACED[::3], _UNSPACED[2::3], strict=True))


def terms(text: str) -> list[str]:
    """The stemmed terms of `text` in order, repeats included."""
    return " ".join(map(_WORDS.__getitem__, _words(text))).split()


def forms(text: str) -> list[str]:
    """The `word_forms` of what is not English in `text`, repeats included."""
    return forms_of_prose(text, _words(text))


def _words(text: str) -> list[bytes]:
    return text.encode(errors="replace").translate(_SPACE_OUT).split()


def index_terms(text: str, *, prose: bool) -> str:
    """The terms and forms that an index stores for a turn, with spaces between.

    Tools write nine tenths of all text, so theirs is handled in bulk: each word counts once and
    is not stemmed, and a search asks for each of a term's `spellings`.
    """
    if prose:
        words = _words(text)
        return " ".join([*map(_WORDS.__getitem__, words), *forms_of_prose(text, words)])
    data = text.encode(errors="replace")
    if _LINE_NUMBER.match(b"\n" + data[:20]):
        data = _LINE_NUMBER.sub(b" ", b"\n" + data)
    distinct = set(data.translate(_SPACE_OUT).split())
    words = list(distinct)
    foreign = [] if data.isascii() else list(filterfalse(bytes.isascii, words))
    if foreign:
        words = list(filter(bytes.isascii, words))
    capitalised = filterfalse(bytes.isdigit, filterfalse(bytes.islower, words))
    camel_case = filterfalse(bytes.istitle, filterfalse(bytes.isupper, capitalised))
    snake_case = filterfalse(bytes.isalnum, words)
    parts = set(_WORD_PARTS.findall(b" ".join(camel_case)))
    words += [b" ".join(snake_case).replace(b"_", b""), *parts]
    plain = b" ".join(words).translate(_LOWER_AND_SPLIT).decode()
    others = forms_of_output(text, distinct, foreign)
    return " ".join((plain, *map(_WORDS.__getitem__, foreign), *others))


def plain_words(text: str) -> list[str]:
    """The words of `text` as a tool's text has them in the index."""
    return list(filterfalse(is_form, index_terms(text, prose=False).split()))


def spellings(term: str) -> set[str]:
    """The term, and the usual words that have it as their stem."""
    if not (term.isascii() and term.isalpha()):
        return {term}
    starts = (term, term[:-1], term + term[-1])
    guesses = (start + ending for start in starts for ending in _ENDINGS.split())
    return {term, *(word for word in guesses if _stem(word) == term)}


def is_unspaced(term: str) -> bool:
    """Whether the term is in a script that has no spaces between words."""
    return not term.isascii() and any(first <= term[0] <= last for first, last in _RANGES)


class _Words(dict[bytes, str]):
    """Each word's terms: itself and, for an identifier, its parts.

    `retryBackoff` and `retry_backoff` both give `retrybackoff retri backoff`.
    """

    def __missing__(self, word: bytes) -> str:
        if len(self) > _MAX_CACHED_WORDS:
            self.clear()
        if not word.isascii():
            found = " ".join(_unicode_terms(word.decode()))
        elif len(word) > _MAX_TERM:
            found = ""
        elif word.isalnum():
            found = _joined_word_terms(word.decode())
        else:
            pieces = word.replace(b"_", b" ").split()
            found = " ".join(map(self.__getitem__, pieces))
            if len(pieces) > 1:
                found = f"{_stem(b''.join(pieces).lower().decode())} {found}"
        self[word] = found
        return found


_WORDS = _Words()


def _joined_word_terms(word: str) -> str:
    lower = word.lower()
    if word[1:] == lower[1:] or word.isupper():
        if word.isalpha():
            return str(_stem(lower))
        if not _CODE.fullmatch(word):
            return lower
    parts = _PARTS.findall(word)
    # Random ids break into many tiny parts that mean nothing.
    if len(parts) > 3 and len(word) < 3 * len(parts):
        return lower
    return " ".join([_stem(lower), *(_stem(part.lower()) for part in parts if len(part) > 1)])


@cache
def _runs() -> re.Pattern[str]:
    return re.compile(f"([{_UNSPACED}]+)|((?:[^\\W{_UNSPACED}]|[{MARKS}])+)")


def _unicode_terms(text: str) -> Iterator[str]:
    text = fold(text)
    # Mostly the word only touches a dash or an arrow, and the full pattern is slow to compile.
    letters = re.findall(r"\w+", text)
    if all(map(str.isascii, letters)):
        yield from (_WORDS[word.encode()] for word in letters)
        return
    for unspaced, word in _runs().findall(text):
        if unspaced:
            # Single characters and pairs find words of any length without a dictionary.
            yield from unspaced
            yield from (unspaced[at : at + 2] for at in range(len(unspaced) - 1))
        elif word.isascii():
            yield _WORDS[word.encode()]
        elif len(word) <= _MAX_TERM:
            yield _stem(word.casefold())
