"""Two versions of one line. The ledger says which lines were replaced, and what they were."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, takewhile
from typing import NamedTuple

from hippo_core.gate import Anchor, Piece, locate, occurrences, renamed
from hippo_core.notes import Note, lines
from hippo_dream.merges.damage import Damage, alike, either

_REACH = 6
_SENTENCE = re.compile(r"[A-Z].*[.!]\s*$")


class _Replaced(NamedTuple):
    lines: range
    was: str
    now: str
    old: str
    anchor: Anchor


def replacement_damage(note: Note, rows: Sequence[str], edits: Sequence[Piece]) -> Iterator[Damage]:
    replacements = (edit for edit in edits if edit.edit == "replace")
    replaced = [found for edit in replacements if (found := _replaced(note.text, rows, edit))]
    renames = [edit for edit in edits if edit.edit == "rename"]
    yield from _unrenamed(rows, renames)
    for one, other in combinations(replaced, 2):
        if one.was == other.was and not set(one.lines) & set(other.lines):
            yield either("two dreams replaced the same text", rows, one.lines, other.lines)
    appended = [edit.new for edit in edits if edit.kind == "append"]
    dreamed = {row.strip() for text in appended for row in text.split("\n")}
    dreamed |= {rows[at].strip() for change in replaced for at in change.lines}
    dreamed |= {row.strip() for row in rows if any(edit.new in row for edit in renames)}
    for change in replaced:
        for at in range(max(0, change.lines.start - _REACH), change.lines.stop + _REACH):
            if at < len(rows) and rows[at].strip() not in dreamed and _is_rival(change, rows, at):
                what = "a dream's replacement stands beside another version of its line"
                yield either(what, rows, change.lines, range(at, at + 1))
    for text in sorted({text for text in appended if appended.count(text) > 1}):
        spans = [_lines(note.text, place) for place in occurrences(note.text, text)]
        whole = [span for span in spans if _text(rows, span) == text.strip()]
        if len(whole) > 1 and whole[0].stop <= whole[1].start:
            yield either("two dreams added the same text", rows, *whole[:2])


def _unrenamed(rows: Sequence[str], renames: Sequence[Piece]) -> Iterator[Damage]:
    """A line with a name that was replaced everywhere, beside the same line with the new name."""
    for old, new in dict.fromkeys((edit.old, edit.new) for edit in renames):
        for at, row in enumerate(rows):
            if old in row and (now := renamed(row, old, new)) != row:
                near = range(max(0, at - _REACH), min(len(rows), at + _REACH + 1))
                for twin in [other for other in near if rows[other] == now][:1]:
                    what = "a dream's replacement stands beside another version of its line"
                    found = either(what, rows, range(at, at + 1), range(twin, twin + 1))
                    # A person may have written of both names on purpose.
                    yield found._replace(certain=False)


def _replaced(text: str, rows: Sequence[str], edit: Piece) -> _Replaced | None:
    # The other side lands between the lines that changed and those quoted along with them.
    olds, news = edit.old.split("\n"), edit.new.split("\n")
    for end in (0, -1):
        while olds and news and olds[end] == news[end]:
            del olds[end], news[end]
    old, new, anchor = "\n".join(olds), "\n".join(news), edit.anchor
    if not old.strip() or not new.strip():
        return None
    place = locate(text, new, "replace", anchor)
    if place is None:
        return None
    span = _lines(text, place)
    head, tail = text[: place[0]].rpartition("\n")[2], text[place[1] :].partition("\n")[0]
    return _Replaced(span, (head + old + tail).strip(), _text(rows, span), old.strip(), anchor)


def _is_rival(change: _Replaced, rows: Sequence[str], at: int) -> bool:
    """Whether the line is the replaced one as someone else left it, and no mere lookalike."""
    row, was = rows[at].strip(), change.was
    if len(core := was.strip("-*+ .")) >= 12 and re.search(rf"{re.escape(core)}(?!\w)", row, re.I):
        return change.old in row
    unchanged = sum(takewhile(bool, map(str.__eq__, was, change.now)))
    subject = re.sub(r"\b\w++$", "", was[:unchanged])
    if not (re.search(r"\w", subject) and row.startswith(subject) and alike(row, was)):
        return False
    # `old` stood in the note only once, so this line cannot have been there all along.
    if change.old in row:
        return True
    if at == change.lines.stop:
        known = change.anchor.after.split("\n")[1:2]
        return bool(known) and not (known[0].strip() and row.startswith(known[0].strip()))
    if at == change.lines.start - 1:
        known = change.anchor.before.split("\n")[-2:-1]
        return bool(known) and not (known[0].strip() and row.endswith(known[0].strip()))
    return False


def twin_sentences(note: Note, rows: Sequence[str]) -> Iterator[Damage]:
    """No record tells of people's edits, so this only suspects: one sentence with two numbers."""
    body = note.text.count("\n", 0, note.body_start)
    shapes: list[str] = [""] * body
    for row, code in lines(note.body):
        shape = (
            re.sub(r"\d+", "0", " ".join(row.split())) if not code and _SENTENCE.match(row) else ""
        )
        shapes.append(shape if shape.count(" ") > 1 else "")
    for at in range(body, len(rows) - 1):
        shape = shapes[at]
        if shape and shape == shapes[at + 1] and shapes[max(0, at - 1) : at + 3].count(shape) == 2:
            words = zip(rows[at].split(), rows[at + 1].split(), strict=True)
            if sum(one != other for one, other in words) == 1:
                what = "two people may have edited the same line"
                found = either(what, rows, range(at, at + 1), range(at + 1, at + 2))
                yield found._replace(certain=False)


def _lines(text: str, place: tuple[int, int]) -> range:
    return range(text.count("\n", 0, place[0]), text.count("\n", 0, place[1] - 1) + 1)


def _text(rows: Sequence[str], span: range) -> str:
    return "\n".join(rows[at].removesuffix("\r") for at in span).strip()
