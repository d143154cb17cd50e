"""The words of source code, as a note might spell them."""

import re
from collections.abc import Iterable
from zlib import crc32

from hippo_drift.code.comments import without_comments
from hippo_drift.code.declarations import declared
from hippo_drift.code.files import EXTENSIONS, is_written
from hippo_drift.code.manifests import listed

_SEPARATORS = bytes(c if c > 127 or chr(c).isalnum() or c in b"_.-" else 32 for c in range(256))
_WIDE_PUNCTUATION = re.compile(rb"\xe2..|\xc2.|\xf0...", re.S)
_QUOTED = re.compile(rb"""["'`]([a-z][\w:-]*)["'`]""")
_ENDINGS = frozenset(ending.encode() for ending in EXTENSIONS)
_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")


def plain_words(code: bytes) -> set[bytes]:
    """Each name whole and between its hyphens, and each file name."""
    if not code.isascii():
        code = _WIDE_PUNCTUATION.sub(b" ", code)
    runs = set(code.translate(_SEPARATORS).split())
    text = b" ".join(runs).replace(b".", b" ")
    words = {*text.split(), *text.replace(b"-", b" ").split()}
    dotted = (run.rstrip(b".") for run in runs if b"." in run)
    words.update(run for run in dotted if run.rpartition(b".")[2] in _ENDINGS)
    return words


def words_of(path: str, code: bytes) -> set[bytes]:
    """Also what it declares, such as `command sync`, and a string of one word as `"sync`."""
    words = plain_words(code)
    words.update(declared(path, code, words), listed(path, code))
    words.update(b'"' + word for word in _QUOTED.findall(code))
    return words


def code_of(path: str, source: bytes) -> bytes:
    return without_comments(path, source) if is_written(source) else b""


def checksums(words: Iterable[bytes]) -> list[int]:
    return list(map(crc32, words))


def checksum(word: str) -> int:
    return crc32(word.encode(errors="replace"))


def parts_of(name: str) -> list[str]:
    return [part.lower() for part in _PARTS.findall(name)]


def spellings(name: str) -> list[str]:
    """With hyphens, with underscores, in camel case and in Pascal case."""
    parts = parts_of(name)
    pascal = "".join(map(str.capitalize, parts))
    return ["-".join(parts), "_".join(parts), pascal[:1].lower() + pascal[1:], pascal]
