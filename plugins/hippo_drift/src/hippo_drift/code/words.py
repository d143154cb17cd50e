"""The words of source code, as a note might spell them."""

import re
from collections.abc import Iterable
from functools import cache
from operator import methodcaller
from zlib import crc32

from hippo_core.lazy import regex
from hippo_drift.code.comments import without_comments
from hippo_drift.code.declarations import compositions, declared
from hippo_drift.code.manifests import listed
from hippo_git.code_files import EXTENSIONS, is_written

_SEPARATORS = bytes(c if c > 127 or chr(c).isalnum() or c in b"_.-" else 32 for c in range(256))
_WIDE_PUNCTUATION = regex(rb"\xe2..|\xc2.|\xf0...", re.S)
_QUOTED = regex(rb"""["'`]([a-z][\w:-]*)["'`]""")
_SLASHED = regex(rb"""= ["'`]([a-z][\w-]*(?:/[\w-]+)+)["'`]""")
_AFTER_SLASH, _LAST_WORD = re.compile(rb"/(?<=\w/)[\w-]+"), re.compile(rb"(?<![\w-])[\w-]+$")
_ENDINGS = frozenset(ending.encode() for ending in EXTENSIONS)
_PARTS = regex(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")


def plain_words(code: bytes) -> set[bytes]:
    """Each name whole and between its hyphens, each file name, and constants such as a branch."""
    text = b" ".join(runs := set(_spaced(code).replace(b". ", b" ").split())).replace(b".", b" ")
    words = {*text.split(), *_SLASHED.findall(code)}
    if b"-" in text:
        words.update(text.replace(b"-", b" ").split())
    if endings := tuple(b"." + ending for ending in _ENDINGS & words):
        words.update(filter(methodcaller("endswith", endings), runs))
    return words


def words_of(path: str, code: bytes) -> set[bytes]:
    """Also what it declares, such as `command sync`, and a string of one word as `"sync`."""
    words = plain_words(code)
    words.update(declared(path, code, words), compositions(path, code, words), listed(path, code))
    words.update(b'"' + word for word in set(_QUOTED.findall(code)))
    for found in _AFTER_SLASH.finditer(code):
        if before := _LAST_WORD.search(code[max(0, found.start() - 40) : found.start()]):
            words.add(before[0] + found[0])
    return words


def words_lost(path: str, removed: bytes, added: bytes) -> set[bytes]:
    """It may name too many, since a few lines do not show whether they lie in a comment."""
    words = plain_words(removed)
    words.update(declared(path, b"\n" + removed, words))
    if added:
        words.difference_update(_spaced(without_comments(path, added)).replace(b".", b" ").split())
    return words


def _spaced(code: bytes) -> bytes:
    return (code if code.isascii() else _WIDE_PUNCTUATION.sub(b" ", code)).translate(_SEPARATORS)


def code_of(path: str, source: bytes) -> bytes:
    return without_comments(path, source) if is_written(source) else b""


def checksums(words: Iterable[bytes]) -> list[int]:
    return list(map(crc32, words))


def checksum(word: str) -> int:
    return crc32(word.encode(errors="replace"))


def parts_of(name: str) -> list[str]:
    return [part.lower() for part in _PARTS.findall(name)]


@cache
def spellings(name: str) -> tuple[str, str, str, str]:
    """With hyphens, with underscores, in camel case and in Pascal case."""
    parts = parts_of(name)
    pascal = "".join(map(str.capitalize, parts))
    return "-".join(parts), "_".join(parts), pascal[:1].lower() + pascal[1:], pascal
