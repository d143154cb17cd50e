"""Resolves the conflicts in which both sides only added to the end of a note, section or list."""

import re
from collections import Counter
from collections.abc import Sequence

from hippo_core.notes import Note, lines
from hippo_git.merging.hunks import Conflict, merge_lines, split_lines

_BOM = "\ufeff"
_HEADING = re.compile(r"#{1,6}[ \t]")
_RULE = re.compile(r"(?:---+|\*\*\*+|___+)\s*$")
_ITEM = re.compile(r"\s*(?:[-*+] |\d+[.)] |\|)")
_DAY = re.compile(r"\d{4}-\d\d-\d\d\.md")
_REGION_MARK = re.compile(r"%% hippo:(begin|end) ")


def merge_appends(base: bytes, ours: bytes, theirs: bytes, name: str) -> bytes | None:
    """The merged note, or None if anything but two appends is in conflict."""
    texts = [data.decode(errors="surrogateescape") for data in (base, ours, theirs)]
    # To git, a note whose lines end in CR alone is one line.
    only_cr = not any("\n" in text for text in texts) and "\r" in texts[1]
    if only_cr:
        texts = [text.replace("\r", "\n") for text in texts]
    if not base and _DAY.fullmatch(name):
        texts[0] = _shared_opening(texts[1], texts[2])
    newline = "\r\n" if 2 * texts[1].count("\r\n") > texts[1].count("\n") else "\n"
    # To git, appending after a last line that has no line end edits that line.
    ended = [text if text[-1:] in ("", "\n") else text + newline for text in texts]
    merged = _merge(ended[0], ended[1], ended[2], newline)
    if merged is None:
        return None
    if not any(text.endswith("\n") for text in texts[1:]):
        merged = merged.removesuffix("\n").removesuffix("\r")
    return (merged.replace("\n", "\r") if only_cr else merged).encode(errors="surrogateescape")


def _shared_opening(ours: str, theirs: str) -> str:
    """A page for one day is a log, so two who start it alike have both appended to that start."""
    opening = ours[: _body_start(ours)]
    title = re.match(r"\s*# .*\n", ours[len(opening) :])
    opening += title[0] if title else ""
    return opening if theirs.startswith(opening) else ""


def _merge(base: str, ours: str, theirs: str, newline: str) -> str | None:
    parts = merge_lines(base, ours, theirs)
    removed = [set(_counted(base) - _counted(side)) for side in (ours, theirs)]
    merged: list[str] = []
    for at, part in enumerate(parts):
        if isinstance(part, str):
            merged.append(part)
            continue
        after = [line for line in parts[at + 1 :] if isinstance(line, str)]
        if part.base or _may_be_moved(part, *removed) or not _is_end(merged, part, after):
            return None
        merged += _joined(merged[-1], part.ours, part.theirs, newline)
    return "".join(merged)


def _counted(text: str) -> Counter[str]:
    return Counter(filter(None, map(str.strip, split_lines(text))))


def _may_be_moved(added: Conflict, we_removed: set[str], they_removed: set[str]) -> bool:
    """A line that was moved to the end looks new there, though the other side changed it too."""
    return bool(
        we_removed & they_removed
        or they_removed.intersection(map(str.strip, added.ours))
        or we_removed.intersection(map(str.strip, added.theirs))
    )


def _is_end(before: Sequence[str], added: Conflict, after: Sequence[str]) -> bool:
    """Whether the place is the end of the note, of a section, or of a list that both continue."""
    head, additions = "".join(before), ("".join(added.ours), "".join(added.theirs))
    # Front matter and generated regions hold values, and both sides may have given the same one.
    if not head.strip(f"{_BOM} \t\r\n") or len(head) < _body_start(head + "".join(after)):
        return False
    if _REGION_MARK.findall(head)[-1:] == ["begin"] or any(map(_REGION_MARK.search, additions)):
        return False
    if any(map(_ends_in_code, (head, *additions))):
        return False
    following = _first_filled(after)
    if not following or _HEADING.match(following) or _RULE.match(following):
        return True
    listed = (_first_filled(before[::-1]), _first_filled(added.ours), _first_filled(added.theirs))
    return all(map(_is_listed, listed)) and not _is_listed(following)


def _joined(previous: str, ours: list[str], theirs: list[str], newline: str) -> list[str]:
    """Both additions, each under the heading and in the list where it was written."""
    if not previous.strip() and ours[1:][-1:] == theirs[1:][-1:] == [previous]:
        # Git has taken the blank line that leads each addition for the one that follows it.
        return [*_joined(previous, ours[:-1], theirs[:-1], newline), previous]
    shared = _shared_blocks(ours, theirs)
    first, second = sorted((ours[shared:], theirs[shared:]), key=_distance)
    previous = ours[shared - 1] if shared else previous
    touch = first and second and first[-1].strip() and second[0].strip()
    # What followed a blank line must follow one still, or two paragraphs would become one.
    apart = touch and not previous.strip() and not (_is_listed(first[-1]) and _is_listed(second[0]))
    return [*ours[:shared], *first, *([newline] if apart else []), *second]


def _shared_blocks(ours: list[str], theirs: list[str]) -> int:
    """How many lines both start with, in whole paragraphs or items, as after a cherry-pick."""
    shared = 0
    for end, (one, other) in enumerate(zip(ours, theirs, strict=False), start=1):
        if one != other:
            break
        following = (*ours[end : end + 1], *theirs[end : end + 1])
        ends_block = all(not line.strip() or _ITEM.match(line) for line in following)
        is_whole = ends_block and one.strip() and not one.rstrip().endswith(":")
        trails = shared == end - 1 > 0 and not one.strip()
        if (is_whole or trails or len(following) < 2) and not _ends_in_code("".join(ours[:end])):
            shared = end
    return shared


def _distance(added: Sequence[str]) -> tuple[bool, bool]:
    """What continues the text above goes first, and what opens a section goes last."""
    return (
        any(_HEADING.match(line) for line, code in lines("".join(added)) if not code),
        bool(added) and not added[0].strip(),
    )


def _body_start(text: str) -> int:
    plain = text.removeprefix(_BOM)
    return len(text) - len(plain) + Note("", plain).body_start


def _ends_in_code(text: str) -> bool:
    return [code for _, code in lines(text)][-1]


def _first_filled(rows: Sequence[str]) -> str:
    return next((row for row in rows if row.strip()), "")


def _is_listed(line: str) -> bool:
    return bool(_ITEM.match(line)) or line.startswith(("  ", "\t"))
