"""Finds characters that a model reads and a person reviewing the text cannot see."""

import unicodedata
from collections.abc import Iterator

# Controls, formatting (zero-width, direction marks), private use, surrogates, line separators.
_CATEGORIES = frozenset({"Cc", "Cf", "Co", "Cs", "Zl", "Zp"})
# What Unicode files under other categories and still draws as nothing.
_RANGES = (
    (0x034F, 0x034F),  # grapheme joiner
    (0x115F, 0x1160),  # Hangul fillers
    (0x17B4, 0x17B5),  # Khmer inherent vowels
    (0x180B, 0x180F),  # Mongolian variation selectors
    (0x2065, 0x2065),  # reserved
    (0x3164, 0x3164),  # Hangul filler
    (0xFE00, 0xFE0F),  # variation selectors
    (0xFFA0, 0xFFA0),  # half-width Hangul filler
    (0xFFF0, 0xFFF8),  # reserved
    (0xE0000, 0xE0FFF),  # tags and further variation selectors
)


def hidden_characters(text: str) -> Iterator[int]:
    """The offsets in `text` of characters that leave no mark. Tabs and line ends do not count."""
    hidden = {character for character in set(text) if _is_hidden(character)}
    if hidden:
        yield from (offset for offset, character in enumerate(text) if character in hidden)


def _is_hidden(character: str) -> bool:
    if character in "\t\n\r":
        return False
    return unicodedata.category(character) in _CATEGORIES or any(
        first <= ord(character) <= last for first, last in _RANGES
    )
