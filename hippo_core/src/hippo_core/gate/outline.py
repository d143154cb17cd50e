"""Where a note's headings and sections stand, as positions in the file's own characters."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hippo_core.letters import caseless
from hippo_core.notes import Note, lines
from hippo_core.text import cr_as_lf

GENERATED = re.compile(r"%% hippo:begin .*?(?:%% hippo:end [^\n]*?%%|\Z)|%% hippo:end ", re.S)
_COMMENT = re.compile(r"^<!--.*?-->", re.S | re.M)
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r" {0,3}(?:(=+)|--+)\s*")
_PROSE = re.compile(r" {0,3}(?![-*+] |\d+[.)] )[^\s|>#<]")
# These close a section or a note, and stay below whatever is added to it.
_CLOSING = re.compile(r"(?:Continued in \[.*[\])]\.?|-{3,}|\*{3,}|_{3,})?\s*")


class Row(NamedTuple):
    start: int
    end: int
    """After its line end."""
    text: str
    is_code: bool


class Heading(NamedTuple):
    level: int
    title: str
    start: int
    end: int
    """After its line end."""


def body_start(text: str) -> int:
    bom = int(text.startswith("\ufeff"))
    return bom + Note("", cr_as_lf(text[bom:])).body_start


def rows(text: str) -> Iterator[Row]:
    start = body_start(text)
    for line, is_code in lines(text[start:]):
        end = min(start + len(line) + 1, len(text))
        yield Row(start, end, line.removesuffix("\r"), is_code)
        start = end


def title_of(heading: str) -> str:
    """Without the marks that make it a heading. Those of `C#` and `#42` are the title's own."""
    return re.sub(r"^(?:#+ |##+|#(?!\d))| #+$", "", " ".join(heading.split())).strip()


def same_title(one: str, other: str) -> bool:
    return caseless(title_of(one)) == caseless(title_of(other))


def headings(text: str) -> list[Heading]:
    flat = cr_as_lf(text)
    hidden = [
        range(*found.span()) for kind in (GENERATED, _COMMENT) for found in kind.finditer(flat)
    ]
    found, paragraph = [], list[Row]()
    for row in rows(text):
        if row.is_code or not row.text.strip() or any(row.start in span for span in hidden):
            paragraph = []
        elif marked := _HEADING.match(row.text):
            found.append(Heading(len(marked[1]), title_of(row.text), row.start, row.end))
            paragraph = []
        elif (
            len(paragraph) == 1
            and (line := _UNDERLINE.fullmatch(row.text))
            and _PROSE.match((title := paragraph[0]).text)
        ):
            found.append(Heading(1 if line[1] else 2, title_of(title.text), title.start, row.end))
            paragraph = []
        else:
            paragraph.append(row)
    return found


def find_heading(text: str, wanted: str) -> Heading | None:
    """Of several with that title, the first of the level asked for, and the note's title last."""
    level = len(wanted) - len(wanted.lstrip("#"))
    alike = (heading for heading in headings(text) if same_title(heading.title, wanted))
    return min(alike, key=lambda h: (h.level != level, h.level == 1), default=None)


def section_end(text: str, heading: Heading | None, *, with_subsections: bool = False) -> int:
    """After the last line that the heading has to say, or without one, that the note has."""
    start, limit = body_start(text), len(text)
    if heading:
        deepest = heading.level if with_subsections else 6
        ends = [other.start for other in headings(text) if other.level <= deepest]
        regions = GENERATED.finditer(cr_as_lf(text))
        ends += [region.start() for region in regions if "\n#" in region[0]]
        start = heading.end
        limit = min((end for end in ends if end >= start), default=limit)
    said = (
        row.end
        for row in rows(text)
        if start <= row.start < limit and not _CLOSING.fullmatch(row.text)
    )
    return max(said, default=start)


def section_text(text: str, heading: Heading) -> str:
    """What stands under the heading, subsections included, without blank lines around it."""
    under = text[heading.end : section_end(text, heading, with_subsections=True)]
    return re.sub(r"\A\s*\n", "", cr_as_lf(under).replace("\r\n", "\n")).removesuffix("\n")
