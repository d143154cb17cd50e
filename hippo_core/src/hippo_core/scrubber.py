"""Finds known values in text, however they were respelled."""

import re
import unicodedata
from collections.abc import Iterable

MARK = "[redacted]"
DISTINCTIVE = 6
"""With this many characters, a value is unlikely to turn up by chance."""

_SHORTEST = 3
ESCAPES = r"\n *\d+[\t\u2192]|%[2-7][0-9A-Fa-f]|&#?\w{2,6};|\\u00[0-9A-Fa-f]{2}"
"""Punctuation as URLs, HTML and JSON escape it, and the numbers that agents put before lines."""
_GAP = rf"(?:{ESCAPES}|\s++|\\[nrt]|[^\w\s]|_){{0,4}}"
_GAP_IN_NUMBER = r"(?:\s++|\\[nrt]|%20|[_\u2010-\u2015-]){0,4}"
_LONGEST_WORD = 14
_LETTER = r"[A-Za-z\u00c0-\u052f]"
"""Of the scripts that put spaces between words."""
_STARTS_WORD = rf"(?:(?<!{_LETTER}.)|(?<=\\[nrt].)|(?<=%[2-7][A-Fa-f].)|(?<= -p.))"


class Scrubber:
    """Knows the values in any case, with or without accents, spaces, dashes or punctuation.

    A value under six characters counts only as a whole word, and one under three never. Nor does
    one of the `sealed` values count inside a longer word, if it is a plain word itself.
    """

    def __init__(self, values: Iterable[str] = (), *, sealed: Iterable[str] = ()) -> None:
        is_word = {value: _is_word(value) for value in map(str.strip, sealed)}
        is_word |= dict.fromkeys(map(str.strip, values), False)
        # Longest first, so that a value inside another does not leave the rest of that one.
        wanted = sorted(is_word, key=lambda value: (-len(value), value))
        self._patterns = [_pattern(v, is_word[v]) for v in wanted if len(v) >= _SHORTEST]

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def finds(self, text: str) -> bool:
        return self.scrub(text) != text

    def spellings(self, text: str) -> list[str]:
        """Each value that the text has, as it stands there."""
        found = (each[0] for pattern in self._patterns for each in pattern.finditer(text))
        return list(dict.fromkeys(found))

    def scrub(self, text: str) -> str:
        """`text` with `[redacted]` in place of each value."""
        for pattern in self._patterns:
            if pattern.search(text):
                text = MARK.join(pattern.sub(MARK, part) for part in text.split(MARK))
        return text


def _is_word(value: str) -> bool:
    return len(value) <= _LONGEST_WORD and bool(re.fullmatch(f"{_LETTER}+", value))


def _pattern(value: str, is_word: bool) -> re.Pattern[str]:
    value = unicodedata.normalize("NFC", value)
    places = [place for place, character in enumerate(value) if character.isalnum()]
    if len(places) < _SHORTEST:
        return re.compile(re.escape(value))
    first, *rest = (_spellings(value[place]) for place in places)
    # A password's own punctuation, before its first letter and after its last, goes too.
    lead, tail = re.escape(value[: places[0]]), re.escape(value[places[-1] + 1 :])
    # Other numbers are made of the same digits, so these must stand together and apart from more.
    is_number = all(value[place].isdigit() for place in places)
    body, gap = "", _GAP_IN_NUMBER if is_number else _GAP
    for before, place, letter in zip(places, places[1:], rest, strict=False):
        own = value[before + 1 : place]
        needs_own = len(own) > 4 or (own and is_number)
        body += f"(?:{re.escape(own)}|{gap}){letter}" if needs_own else gap + letter
    if len(value) < DISTINCTIVE:
        # Behind the first letter, so that the search can still skip ahead to that letter.
        body = rf"(?<![^\W_].){body}(?![^\W_])"
    elif is_word:
        body = rf"{_STARTS_WORD}{body}(?!{_LETTER})"
    elif is_number:
        body = rf"(?<!\d.){body}(?!\d)"
    return re.compile((f"(?:{lead})?" if lead else "") + first + body + f"(?:{tail})?")


def _spellings(letter: str) -> str:
    """Spelled out, since `re.IGNORECASE` slows a search through all history."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", letter) if not unicodedata.combining(c))
    forms = sorted({f for c in (letter, bare or letter) for f in (c, c.casefold(), c.upper())})
    return f"(?:{'|'.join(map(re.escape, forms))})"
