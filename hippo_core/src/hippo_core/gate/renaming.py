"""Where a name stands in a note as a whole name."""

import re

from hippo_core.gate.outline import GENERATED, body_start
from hippo_core.text import cr_as_lf

# Chinese, Japanese and Korean put no space between a name and the words around it.
_LETTER = r"(?:[^\W\u2e80-\ud7ff]|[\u0300-\u036f])"
_ADDRESS = re.compile(r"""\b[a-z][a-z0-9+.-]{0,20}://[^\s<>()\[\]"'`]+|\[\[[^\]|\n]+""", re.I)


def places(text: str, name: str, new_name: str = "") -> list[tuple[int, int]]:
    """Outside front matter, generated regions, links' addresses, and the new name itself."""
    flat = cr_as_lf(text)
    kept = [(0, body_start(text)), *(region.span() for region in GENERATED.finditer(flat))]
    if not _ADDRESS.search(name):
        kept += [address.span() for address in _ADDRESS.finditer(flat)]
    if name in new_name:
        kept += [found.span() for found in re.finditer(_whole(new_name), flat)]
    return [
        found.span()
        for found in re.finditer(_whole(name), flat)
        if not any(start < found.end() and found.start() < end for start, end in kept)
    ]


def renamed(text: str, name: str, new_name: str) -> str:
    for start, end in reversed(places(text, name, new_name)):
        text = text[:start] + new_name + text[end:]
    return text


def _whole(name: str) -> str:
    """A hyphen joins as `_` does. So does a dot in a number, or after a name that has one."""
    before = after = ""
    if re.match(rf"{_LETTER}|[.$@-]", name):
        before = rf"(?<!{_LETTER})(?<!{_LETTER}-)"
        before += r"(?<!\d\.)" if name[0].isdigit() else r"(?<!-)" if name[0] == "-" else ""
    if re.match(_LETTER, name[-1:]):
        after = rf"(?![-.]?{_LETTER})" if "." in name else rf"(?!-?{_LETTER})"
        after += r"(?!\.\d)" if name[-1].isdigit() else ""
    return before + re.escape(name) + after
