"""What makes a word in any script, and which spellings of a letter are the same."""

import re
import unicodedata
from functools import cache

# Accents, and the vowel signs of Hebrew, Arabic and the scripts of India: `\w` has none of them.
MARKS = "\u0300-\u036f\u05b0-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670\u0900-\u0963\u0971-\u0df3"
WORD = rf"[\w{MARKS}]+"

_OPTIONAL_MARKS = (*range(0x300, 0x370), *range(0x5B0, 0x5BE), 0x5BF, *range(0x64B, 0x653))
_PLAIN_LETTERS = str.maketrans("đĐøØłŁ\u0131", "dDoOlLi") | dict.fromkeys(_OPTIONAL_MARKS)


def fold(text: str) -> str:
    """The text without accents, and with wide and joined letters in their plain forms."""
    # A long text is mostly ASCII, and translating a letter costs far more than passing it.
    return text if text.isascii() else re.sub(r"[^\0-\x7f][^\0-\x7f]*", _folded, text)


def caseless(name: str) -> str:
    """The same for two names that differ only in case, or in how their accents are encoded."""
    return unicodedata.normalize("NFC", name).casefold()


def _folded(run: re.Match[str]) -> str:
    plain = unicodedata.normalize("NFKD", run[0]).translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", plain)


def whole_words(text: str) -> list[str]:
    return re.findall(r"\w+", text) if text.isascii() else _word().findall(text)


@cache
def _word() -> re.Pattern[str]:
    return re.compile(WORD)
