"""A file's sections, and what each of their lines names."""

import re
from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

from hippo_core.notes import Note
from hippo_core.text import with_lf
from hippo_recall.search.query import key_terms

_WORD = re.compile(r"(?:--)?[\w$]+(?:[-./:][\w$]+)*")
_PART = re.compile(r"(?:--)?[\w$]+(?:-[\w$]+)*")
_CODE_SHAPED = re.compile(r"^--|[a-z][A-Z]|\w_\w|[a-z][./:][a-z]\w|[a-z]-[a-z]+-[a-z]")
_SPAN = re.compile(r"`([^`\s]{3,})`")
_LONGEST_LINE = 1000


class Section(NamedTuple):
    path: str
    key: str
    """It stays the same when the text under the heading is edited."""
    heading: str
    first_line: int
    text: str

    @property
    def line_numbers(self) -> range:
        return range(self.first_line, self.first_line + self.text.count("\n") + 1)


class Claim(NamedTuple):
    """One line of a section."""

    text: str
    names: frozenset[str]
    terms: frozenset[str]

    @classmethod
    def of(cls, line: str) -> "Claim":
        line = line[:_LONGEST_LINE]
        quoted = {word for span in _SPAN.findall(line) for word in _WORD.findall(span)}
        shaped = filter(_CODE_SHAPED.search, words_in(line))
        # Most libraries declare a flag without its dashes.
        names = {spelt for name in (*quoted, *shaped) for spelt in (name, name.lstrip("-"))}
        return cls(line.strip(), frozenset(names), frozenset(key_terms(line)))


def words_in(line: str) -> set[str]:
    """Whole, and in the parts that dots, slashes and colons join."""
    line = line[:_LONGEST_LINE]
    return {*_WORD.findall(line), *_PART.findall(line)}


def sections_of(note: Note) -> Iterator[Section]:
    """Each starts with the headings above it, so that one which is removed can take them along."""
    body, end, met = note.body, 0, Counter[str]()
    line = with_lf(note.text[: note.body_start]).count("\n") + 1
    for heading, text in note.sections():
        found = re.compile(rf"^\s*{re.escape(text)}", re.M).search(body, end)
        stretch = body[end : found.end() if found else len(body)]
        met[heading] += 1
        first = line + len(stretch) - len(stretch.lstrip("\n"))
        yield Section(
            note.path, key_of(heading, met[heading]), heading, first, stretch.lstrip("\n")
        )
        end, line = end + len(stretch), line + stretch.count("\n")


def key_of(*parts: object) -> str:
    """What the dream's state keeps in place of text, which a person may want forgotten."""
    return blake2b(repr(parts).encode(), digest_size=5).hexdigest()
