"""Takes the comments, docstrings and inline tests out of source code."""

import re
from functools import cache

from hippo_core.lazy import regex
from hippo_git.code_files import extension

_STRING = rb'"[^"\\\n]*(?:\\.[^"\\\n]*)*"|' + rb"'[^'\\\n]*(?:\\.[^'\\\n]*)*'"
_RAW_STRING = rb'r#"(?s:.*?)"#'
# A mark straight after a word or a colon is part of an address or a pattern.
_BLOCK = rb"/\*(?<![\w.*`/]/\*)(?s:.*?)\*/"
_SLASHES = rb"//(?<![:\\/`]//).*|" + _BLOCK
_HASH = rb"#(?<!\S#)(?![\[{]).*"
_RUST_TESTS = rb"|#\[cfg\(test\)\]\s*(?:pub )?mod \w+ \{(?s:.*?)(?:\n\}|\Z)|\n#\[test\](?s:.*?)\n\}"
_MARKUP = rb"<!--(?s:.*?)-->"
_FAMILIES = {
    _SLASHES + rb"|\nif \(import\.meta\.vitest(?s:.*)": "js jsx mjs cjs ts tsx mts cts",
    _SLASHES: "go java kt kts scala groovy gradle c h cc cpp cxx hpp "
    "m mm cs swift dart zig proto prisma scss less json jsonc json5",
    _SLASHES + _RUST_TESTS: "rs",
    _SLASHES + b"|" + _HASH: "php tf nix",
    _SLASHES + b"|" + _MARKUP: "vue svelte astro html htm",
    _MARKUP: "xml csproj plist",
    _BLOCK: "css",
    rb"--\[\[(?s:.*?)\]\]|\{-(?s:.*?)-\}|--(?<!\S--).*|" + _BLOCK: "sql lua hs elm",
    _HASH + rb"|\n=begin(?s:.*?)\n=end": "rb rake",
    _HASH + rb'|@(?:module)?doc """(?s:.*?)"""': "ex exs",
    _HASH + rb"|;(?<!\S;).*": "ini clj el lisp",
    rb"%.*": "erl",
}
_BY_EXTENSION = {kind: marks for marks, kinds in _FAMILIES.items() for kind in kinds.split(" ")}
_TEXT = regex(
    r'""".*?"""|r#".*?"#|<<[-~]?["\']?([A-Z]+)["\']?(?: [>|][^\n]*)?(?=\n).*?\n\s*\1\b', re.S
)
_DECLARES = regex(r"(?i)create table|usage:|\A[^\n]*\Z")
_LONG_STRING = regex(rb'''("""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\')''')


def without_comments(path: str, source: bytes) -> bytes:
    kind = extension(path)
    pattern = _pattern(_BY_EXTENSION.get(kind, _HASH))
    source = source.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    if kind == "rs":
        pattern = _pattern(_BY_EXTENSION[kind], _RAW_STRING + b"|")
    if kind not in ("py", "pyi"):
        return b"".join(filter(None, pattern.split(source)))
    kept = [b""]
    for at, piece in enumerate(_LONG_STRING.split(source)):
        if at % 2 == 0:
            kept.append(b"".join(filter(None, pattern.split(piece))))
        elif not _starts_statement(kept[-1]) or b"Usage:" in piece:  # docopt declares flags so.
            kept.append(piece)
    return b"".join(kept)


def _starts_statement(before: bytes) -> bool:
    earlier, _, line = before.rpartition(b"\n")
    return line.strip() in (b"", b"r") and not earlier.rstrip().endswith((b"(", b",", b"[", b"\\"))


def without_texts(code: str, kind: str) -> str:
    """Leaves out strings of several lines, which are prose unless they hold a schema or a usage."""
    pattern = re.compile(r"`[^`]*`") if kind == "go" else _TEXT
    return pattern.sub(lambda text: text[0] if _DECLARES.search(text[0]) else '""', code)


@cache
def _pattern(marks: bytes, other_strings: bytes = b"") -> re.Pattern[bytes]:
    return re.compile(b"(" + other_strings + _STRING + b")|" + marks)
