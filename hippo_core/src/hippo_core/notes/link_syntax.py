"""Finds `[[wiki links]]` and `[Markdown](links.md)` in a text.

Ingest asks this of every message, which a full Markdown parser would be too slow for.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hippo_core.lazy import regex
from hippo_core.notes.note import lines

_CODE_SPAN = regex(r"``.+?``|`[^`]+`")
_WIKI = regex(r"\[\[([^\[\]\n]{1,300})\]\]")
_COMMENT = regex(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_LIST_ITEM = regex(r"\s*(?:[-+*]|\d{1,9}[.)])\s")

_MAY_BE_LOCAL = regex(r"\][(:]\s*+(?!https?:)")
_TEXT = r"(?<!\\)\[(?P<text>(?:[^\[\]\\]|\\.|\[[^\[\]]{0,300}\]){0,500}+)\]"
_PLACE = r"(?P<place><[^<>\n]{1,500}>|(?:[^\s()\\]|\\.|\([^\s()]{0,100}\)){1,500}+)"
_TITLE = r"""(?:\s+(?:"[^"]{0,500}"|'[^']{0,500}'|\([^()]{0,500}\)))?"""
_INLINE = rf"{_TEXT}\(\s*{_PLACE}{_TITLE}\s*\)"
_DEFINITION = (
    rf"(?m)^[ >]{{0,8}}\[(?P<label>[^\[\]\n^][^\[\]\n]{{0,300}})\]:\s*{_PLACE}{_TITLE}[ \t]*$"
)
_REFERENCE = r"(?<!\\)\[([^\[\]]{1,300})\](?!\[[^\]]|\()"
_ELSEWHERE = r"(?i)(?![^:/]*\.md:)[a-z][a-z0-9+.-]*:|//|www\."
_LINE_NUMBER = r":\d+(?:[:-]\d+)?$"


class Link(NamedTuple):
    target: str
    """A name or a path, decoded, and without its heading."""
    written: str
    """The target as it stands in the text."""
    is_markdown: bool = False

    @property
    def complaint(self) -> str:
        """What to say if it is broken."""
        shown = f"the link to {self.target}" if self.is_markdown else f"[[{self.target}]]"
        return f"{shown} leads to no single {'note' if self.may_be_to_a_note else 'file'}"

    @property
    def extension(self) -> str:
        """In lower case; empty if there is none, as in `v1.2`."""
        found = re.search(r"\.([a-z][a-z0-9]{0,9})$", self.target.lower())
        return found[1] if found else ""

    @property
    def may_be_to_a_note(self) -> bool:
        return not self.is_markdown or (self.extension in ("", "md") and self.target[-1] != "/")


def links_in(markdown: str, whole: str = "") -> list[Link]:
    """Its links to files and notes, outside code. It may be a part of `whole`.

    A link by reference is defined anywhere in the whole.
    """
    has_markdown = "]" in markdown and bool(_MAY_BE_LOCAL.search(whole or markdown))
    if not has_markdown and "[[" not in markdown:
        return []
    names = (
        re.split(r"\\?[|#]", inside)[0].strip()
        for line, code in lines(markdown)
        if not code and "[[" in line
        for inside in _WIKI.findall(_CODE_SPAN.sub("", line))
    )
    found = [Link(name, f"[[{name}") for name in names]
    if has_markdown:
        prose = _prose(markdown)
        places = _places(_WIKI.sub("", prose), _definitions(_prose(whole) if whole else prose))
        found += [Link(_decoded(place), place, True) for place in places]
    return list(dict.fromkeys(link for link in found if link.target))


def link_targets(markdown: str, whole: str = "") -> list[str]:
    """The targets of its links that may lead to notes."""
    found = (link.target for link in links_in(markdown, whole) if link.may_be_to_a_note)
    return list(dict.fromkeys(found))


def without_links(markdown: str) -> str:
    """What the text says besides its links."""
    for link in (_WIKI.pattern, _INLINE, _DEFINITION, rf"{_TEXT}\[[^\[\]]*\]"):
        markdown = re.sub(link, "", markdown)
    return markdown


def _prose(markdown: str) -> str:
    """Without code and comments."""
    kept, in_list, may_be_code = [], False, True
    for line, fenced in lines(markdown):
        indented = line.startswith(("    ", "\t"))
        if fenced or not line.strip():
            kept.append("")
            may_be_code = not in_list
        elif not (indented and may_be_code and not _LIST_ITEM.match(line)):
            in_list = bool(_LIST_ITEM.match(line)) or (in_list and line[0].isspace())
            kept.append(_CODE_SPAN.sub(_without_syntax, line).rstrip())
            may_be_code = False
    return _COMMENT.sub("", "\n".join(kept))


def _without_syntax(code: re.Match[str]) -> str:
    """Code may be the label of a link, which must still tell it from others."""
    return re.sub(r"[^\w.]", "`", code[0])


def _definitions(prose: str) -> dict[str, str]:
    found = list(re.finditer(_DEFINITION, prose)) if "]:" in prose else []
    return {_label(each["label"]): each["place"] for each in reversed(found)}


def _places(prose: str, definitions: Mapping[str, str]) -> Iterator[str]:
    for found in re.finditer(_INLINE, prose):
        yield found["place"]
        # A picture may be the text of a link.
        yield from (inner["place"] for inner in re.finditer(_INLINE, found["text"]))
    if definitions:
        labels = map(_label, re.findall(_REFERENCE, re.sub(_DEFINITION, "", prose)))
        yield from (definitions[label] for label in labels if label in definitions)


def _label(text: str) -> str:
    return " ".join(text.casefold().split())


def _decoded(place: str) -> str:
    """Empty for an address, and for a heading of the same note."""
    place = place[1:-1].strip() if place[0] + place[-1] == "<>" else place
    if re.match(_ELSEWHERE, place):
        return ""
    path = re.sub(r"\\(\W|_)", r"\1", re.split("[#?]", place)[0])
    if "%" in path or "&" in path:
        from html import unescape
        from urllib.parse import unquote

        path = unquote(unescape(path) if ";" in path else path)
    # Agents cite a file with a line number.
    return "" if re.search(r"[\0-\x1f]", path) else re.sub(_LINE_NUMBER, "", path)
