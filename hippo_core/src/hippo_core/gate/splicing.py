"""Puts a change into a note's text and takes it out again. Every other byte stays as it was."""

import difflib
import re
import sys
from collections.abc import Callable
from functools import partial
from itertools import count, takewhile

from hippo_core.gate import outline
from hippo_core.gate.changes import Change, RefusedError
from hippo_core.gate.ledger import Anchor, Piece
from hippo_core.redaction import redact
from hippo_core.review import Kind
from hippo_core.text import cr_as_lf, usual_line_end, with_lf

_BOM = "\ufeff"
_LINE_END = r"(?:\r\n|(?<!\r)\n|\r(?!\n))"
_CONTEXT_CHARACTERS = 40
_MANY_PLACES = 20
_ITEM = re.compile(r"\s*([-*+] |\d+[.)] |\|)")


def without_bom(text: str) -> str:
    return text.removeprefix(_BOM)


def plain(text: str) -> str:
    """Without a BOM, and with LF for every line end."""
    return with_lf(without_bom(text))


def occurrences(
    text: str, wanted: str, start: int = 0, stop: int = sys.maxsize
) -> list[tuple[int, int]]:
    """Where `wanted` stands, overlaps included, whichever line ends the text has."""
    if "\n" in wanted:
        pattern = re.compile(f"(?=({_pattern(wanted)}))")
        return [found.span(1) for found in pattern.finditer(text, start, stop)]
    places = []
    while (at := text.find(wanted, start, stop)) >= 0:
        places.append((at, at + len(wanted)))
        start = at + 1
    return places


def splice(text: str, change: Change) -> tuple[str, Anchor]:
    if change.kind == "create":
        return change.new, Anchor(0)
    if change.kind == "append":
        return _append(text, change.new, change.heading)
    places = occurrences(text, change.old) if change.old else []
    if change.moves_to and (heading := outline.find_heading(text, change.heading)):
        places = [place for place in places if place[0] >= heading.end][:1]
    if len(places) != 1:
        now = f"now stands {len(places)} times" if places else "is no longer"
        raise RefusedError(
            f"`old` must occur once in the note, not {len(places)} times",
            plainly=f"the text that it replaces {now} in {change.note}",
        )
    return swap(text, *places[0], change.new)


def _append(text: str, new: str, title: str) -> tuple[str, Anchor]:
    heading = outline.find_heading(text, title) if title else None
    at = outline.section_end(text, heading) if title else len(text)
    lead, opened = _lead(text[:at], new), ""
    if title and not heading:
        line = f"## {outline.title_of(title)}"
        lead, opened = "\n", _lead(text[:at], line) + line
    anchor = Anchor(at, lead, *_context(text, at, at), opened=opened)
    return _joined(text[:at], _in_style_of(text, f"{_prefix(anchor)}{new}\n"), text[at:]), anchor


def _prefix(anchor: Anchor) -> str:
    """All that was put before an append."""
    return f"{anchor.opened}\n{anchor.lead}" if anchor.opened else anchor.lead


def swap(text: str, start: int, end: int, new: str) -> tuple[str, Anchor]:
    ends = re.findall(_LINE_END, text[start:end])
    crlf = tuple(number for number, line_end in enumerate(ends) if line_end == "\r\n")
    anchor = Anchor(start, "", *_context(text, start, end), crlf)
    return _joined(text[:start], _in_style_of(text, new), text[end:]), anchor


def unsplice(text: str, piece: Piece) -> str:
    """The text without the piece, given that it is exactly as the piece left it."""
    anchor = piece.anchor
    head = text[: anchor.offset]
    if piece.kind == "append":
        end = _end(text, anchor.offset, f"{_prefix(anchor)}{piece.new}\n")
        return head + text[end:] if anchor.after else head
    numbers, bare = count(), "\r" if usual_line_end(text) == "\r" else "\n"
    old = re.sub("\n", lambda _: "\r\n" if next(numbers) in anchor.crlf else bare, piece.old)
    return head + old + text[_end(text, anchor.offset, piece.new) :]


def remove(text: str, place: tuple[int, int], piece: Piece) -> str:
    """The text without the piece, which stands at `place`."""
    head, tail = text[: place[0]], text[place[1] :]
    if piece.kind == "replace":
        return _joined(head, _in_style_of(text, piece.old), tail)
    tail = tail.removeprefix("\r").removeprefix("\n")
    for _ in range(_line_ends_before(head, tail, piece)):
        shorter = head.removesuffix("\n").removesuffix("\r")
        # What follows must still start on a line of its own.
        head = head if tail and not shorter.endswith(("\n", "\r")) else shorter
    return _joined(head, tail)


def _line_ends_before(head: str, tail: str, piece: Piece) -> int:
    """How many go with an append. The blank line before a list goes with its last item."""
    if _ITEM.match(piece.new) and _ITEM.match(with_lf(tail).partition("\n")[0]):
        return 0
    own = piece.anchor.lead.count("\n")
    began_no_list = piece.anchor.before.strip() and not piece.anchor.before.endswith("\n\n")
    return own or int(bool(began_no_list) and with_lf(head).endswith("\n\n"))


def _joined(*parts: str) -> str:
    """Where a CR meets an LF, they stay two line ends."""
    whole = ""
    for part in parts:
        whole += f"\n{part}" if whole.endswith("\r") and part.startswith("\n") else part
    return whole


def _end(text: str, start: int, wanted: str) -> int:
    found = re.compile(_pattern(wanted)).match(text, start)
    return found.end() if found else start


def _pattern(wanted: str) -> str:
    return _LINE_END.join(map(re.escape, wanted.split("\n")))


def locate(
    text: str,
    new: str,
    kind: Kind,
    anchor: Anchor,
    search: Callable[[str], list[tuple[int, int]]] | None = None,
) -> tuple[int, int] | None:
    """Where the change's new text stands now, told from lookalikes by what surrounded it."""
    search = search or partial(occurrences, text)
    if not new:
        gaps = search(anchor.before + anchor.after)
        if len(gaps) != 1:
            return None
        at = _end(text, gaps[0][0], anchor.before)
        return at, at
    places = search(new)
    if kind == "replace" and len(places) > _MANY_PLACES:
        # No place fits better than one with all of its surroundings, so the rest need no look.
        exact = search(anchor.before + new + anchor.after)
        starts = (_end(text, start, anchor.before) for start, _ in exact)
        places = [(start, _end(text, start, new)) for start in starts] or places
    if kind != "replace":
        places = [(s, e) for s, e in places if _is_whole_lines(text, s, e)]
    fit = {place: likeness(text, place, anchor) for place in places}
    best = sorted(places, key=fit.__getitem__, reverse=True)
    if not best or (len(best) > 1 and fit[best[0]] == fit[best[1]]):
        return None
    # A few characters, such as one number, may stand elsewhere by chance.
    sure = kind != "replace" or fit[best[0]] + len(new) >= min(
        16, len(new + anchor.before + anchor.after)
    )
    return best[0] if sure else None


def diff(path: str, before: str | None, after: str | None) -> str:
    sides = [plain(text or "").splitlines() for text in (before, after)]
    lines = difflib.unified_diff(sides[0], sides[1], f"a/{path}", f"b/{path}", lineterm="", n=2)
    return redact("\n".join(lines))


def _lead(text: str, new: str) -> str:
    """A blank line before the addition, unless it continues a list or a table."""
    text = plain(text)
    if not text or text.endswith("\n\n"):
        return ""
    last = text.removesuffix("\n").rpartition("\n")[2]
    item, following = _ITEM.match(last), _ITEM.match(new)
    continues = following and (
        last.startswith("  ") or (item and (item[1] == "|") == (following[1] == "|"))
    )
    line_end = "" if text.endswith("\n") else "\n"
    return line_end if continues else f"{line_end}\n"


def _in_style_of(text: str, addition: str) -> str:
    return addition.replace("\n", usual_line_end(text))


def _context(text: str, start: int, end: int) -> tuple[str, str]:
    text = cr_as_lf(text)
    before = text[max(0, start - _CONTEXT_CHARACTERS) : start]
    after = text[end : end + _CONTEXT_CHARACTERS]
    # Receipts are shared, so they get no part of a secret that stands nearby.
    redacted = redact(text)
    before, after = (side if side in redacted else "" for side in (before, after))
    return before.replace("\r\n", "\n"), after.replace("\r\n", "\n").removesuffix("\r")


def likeness(text: str, place: tuple[int, int], anchor: Anchor) -> int:
    """How many characters around the place are those that surrounded the change."""
    reach = 2 * _CONTEXT_CHARACTERS
    before = with_lf(text[max(0, place[0] - reach) : place[0]])
    after = with_lf(text[place[1] : place[1] + reach])
    behind = _shared_start(before[::-1], (anchor.before + _prefix(anchor))[::-1])
    return behind + _shared_start(after, anchor.after)


def _shared_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _is_whole_lines(text: str, start: int, end: int) -> bool:
    starts_a_line = text[start - 1 : start] in ("", "\r", "\n", _BOM)
    return starts_a_line and text[end : end + 1] in ("", "\r", "\n")
