"""Hides a secret that was recognised in one place wherever else it stands."""

import base64
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any
from urllib.parse import quote, quote_plus, unquote

import re2

from hippo_core.redaction.syntax import options
from hippo_core.redaction.words import is_ordinary

_SHORTEST, _LONGEST = 6, 500
_SHORTEST_WORD = 8
_INSIDE_WORDS = 10
"""From this length on, a value that is not made of words is hidden inside longer ones too."""
_IN_ONE_PATTERN = 1000
_WORDS = re.compile(r"[^\W\d_]+(?:[ ._-][^\W\d_]+)*")
_SAMPLE = re.compile(
    r"(?i)(?:abc|xyz|foo|bar|test|user|key|token|sha|base)[_-]?\d{1,3}|0?123456?7?8?9?0?|(.)\1+|\d+0000"
)


def is_wordlike(value: str) -> bool:
    """Such a value may mean something else in another session."""
    return len(value) < 15 and bool(_WORDS.fullmatch(value) or value.isdigit())


def worth_following(kind: str, value: str, redacted: str) -> Iterator[str]:
    """The value, or those in a cookie, unless hiding it everywhere would hide ordinary text."""
    if kind == "cookie" and "=" in value:
        parts = (pair.partition("=")[2] for pair in value.split(";"))
        yield from (p for p in parts if 12 <= len(p) <= _LONGEST and not _WORDS.fullmatch(p))
    elif _SHORTEST <= len(value) <= _LONGEST and not _is_everyday(value, redacted):
        yield value


def _is_everyday(value: str, redacted: str) -> bool:
    if _SAMPLE.fullmatch(value) or "[redacted" in value:
        return True
    if not _WORDS.fullmatch(value):
        return False
    if len(value) < _SHORTEST_WORD or all(map(is_ordinary, re.split(r"[ ._-]", value))):
        return True
    # A sample's password is often the name of its project, its user or its database.
    word = re.escape(value)
    return value in redacted and bool(re.search(rf"(?:[/_=-]|: ){word}|{word}[/_:-]", redacted))


class Repeats:
    """Knows each value, with its kind, also as JSON, a URL, a shell or base64 would spell it."""

    def __init__(self, kinds: Mapping[str, str]) -> None:
        self._kinds = kinds

    def within(self, text: str) -> set[str]:
        """The values that `text` holds."""
        return {value for _, _, value in self._places(text.encode(errors="surrogatepass"))}

    def hide(self, text: str) -> str:
        if not self._kinds:
            return text
        data, parts, done = text.encode(errors="surrogatepass"), [], 0
        for start, end, value in sorted(self._places(data)):
            if start >= done:
                parts += [data[done:start], f"[redacted:{self._kinds[value]}]".encode()]
            done = max(done, end)
        return b"".join([*parts, data[done:]]).decode(errors="surrogatepass") if parts else text

    def _places(self, data: bytes) -> Iterator[tuple[int, int, str]]:
        for pattern in self._patterns:
            for match in pattern.finditer(data):
                value, (start, end) = self._values[match[0]], match.span()
                is_distinct = len(value) >= _INSIDE_WORDS and not is_wordlike(value)
                if is_distinct or _stands_alone(data, start, end):
                    yield start, end, value

    @cached_property
    def _values(self) -> dict[bytes, str]:
        return {each.encode(): value for value in self._kinds for each in _spellings(value)}

    @cached_property
    def _patterns(self) -> list[Any]:
        # Longest first, so that a value inside another does not leave the rest of that one.
        wanted = [re2.escape(each) for each in sorted(self._values, key=len, reverse=True)]
        return [
            re2.compile(b"|".join(wanted[start : start + _IN_ONE_PATTERN]), options())
            for start in range(0, len(wanted), _IN_ONE_PATTERN)
        ]


def _stands_alone(data: bytes, start: int, end: int) -> bool:
    before = data[max(0, start - 2) : start]
    is_joined = before[-1:].isalnum() and before not in (rb"\n", rb"\r", rb"\t", b"-p")
    return not (is_joined or data[end : end + 1].isalnum())


def _spellings(value: str) -> Iterable[str]:
    plain = {value, unquote(value), re.sub(r"\\+(\W)", r"\1", value)}
    with suppress(ValueError):
        plain.add(json.loads(f'"{value}"').encode(errors="replace").decode())
    spellings = set(plain)
    for each in plain:
        spellings |= {json.dumps(each)[1:-1], quote(each, safe=""), quote_plus(each)}
        spellings.add(re.sub(r"([!$&*;#()])", r"\\\1", each))
        spellings |= {base64.b64encode(f"{each}{end}".encode()).decode() for end in ("", "\n")}
    return (each for each in spellings if len(each) >= _SHORTEST)
