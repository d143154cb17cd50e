"""Cuts what people and agents wrote into parts that can be read alone."""

import re
from collections.abc import Sequence
from itertools import takewhile
from operator import itemgetter

from hippo_core.text import one_line

_MOST_ITEMS = 4
_FENCED = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1[^\n]*$|\Z)", re.MULTILINE | re.DOTALL)
_ITEM = re.compile(r"\s*(?:[-*+•] |\d+[.)] )")
_DECORATION = re.compile(r"\s*(?:#+ |[-|:=*_ ]+$|.*[─━═]{5})")
_LINK = re.compile(r"\[([^\[\]\n]{1,200})\]\([^()\s]{1,500}\)")
_END = re.compile(
    r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\betc\.)(?<!\.\.)(?<!\b\d\.)(?<=[.!?])\s+"
    r"|(?<=[。\uff01\uff1f])"
)


def passages(text: str) -> list[str]:
    """Its paragraphs, list items and table rows, each on one line. No code or headings."""
    found, items = [""], set()
    for line in _FENCED.sub("", _LINK.sub(r"\1", text)).replace("**", "").splitlines():
        if not line.strip() or _DECORATION.match(line):
            found.append("")
        elif line.lstrip().startswith("|"):
            found += [" — ".join(filter(None, map(str.strip, line.split("|")))), ""]
        elif item := _ITEM.match(line):
            items.add(len(found))
            found.append(line[item.end() :])
        else:
            found[-1] += f" {line.lstrip('> ')}"
    rows = [(" ".join(row.split()), at in items) for at, row in enumerate(found) if row.strip()]
    return [
        _completed(row, rows[at + 1 : at + 1 + _MOST_ITEMS]) for at, (row, _) in enumerate(rows)
    ]


def _completed(passage: str, following: Sequence[tuple[str, bool]]) -> str:
    """One that ends in a colon goes on in the list below it."""
    if not passage.endswith(":"):
        return passage
    items = [text.rstrip(".,;:") for text, _ in takewhile(itemgetter(1), following)]
    return f"{passage} {'. '.join(items)}." if items else f"{passage[:-1]}."


def sentences(passage: str) -> list[str]:
    return [sentence for sentence in _END.split(passage) if sentence]


def opening(text: str, limit: int) -> str:
    """The whole sentences that fit, on one line. A first one that is far too long is cut."""
    first, *rest = sentences(" ".join(text[: limit * 8].split())) or [""]
    for sentence in rest:
        if len(first) + len(sentence) >= limit:
            return one_line(first, 2 * limit)
        first += f" {sentence}"
    return one_line(first, 2 * limit)
