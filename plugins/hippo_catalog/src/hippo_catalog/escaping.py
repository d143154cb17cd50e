"""Keeps what people wrote as text, in a line, a spreadsheet cell and a Markdown page."""

import re

from hippo_core.redaction import hidden_characters, redact

_MARKUP = re.compile(r"[\\`*\[\]<>|~#$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_LIST_MARK = re.compile(r"^(\d+(?=[.)] )|(?=[-+]))")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def visible_line(text: str) -> str:
    line = " ".join(text.split())
    if line.isprintable():
        return line
    # Joiners are part of the spelling in several scripts.
    hidden = {ord(line[at]) for at in hidden_characters(line)} - {0x200C, 0x200D}
    # What is dropped may have kept a secret from being recognised.
    return redact(" ".join(line.translate(dict.fromkeys(hidden)).split()))


def cell(line: str) -> str:
    """A spreadsheet drops opening quotes, and would then run what they held."""
    return f"'{line}" if line.lstrip().startswith(("=", "+", "-", "@", '"')) else line


def markdown(line: str) -> str:
    escaped = _MARKUP.sub(lambda mark: _ENTITIES.get(mark[0], f"\\{mark[0]}"), line)
    return _LIST_MARK.sub(r"\1\\", escaped, count=1)


def code_span(line: str) -> str:
    if "`" not in line:
        return f"`{line}`"
    fence = "`" * (line.count("`") + 1)
    return f"{fence} {line} {fence}"
