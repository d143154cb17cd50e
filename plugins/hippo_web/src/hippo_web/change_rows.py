"""A change among its neighbouring lines, with the changed words marked."""

from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple

from markupsafe import Markup

from hippo_core.gate import Changes, Recorded, headings
from hippo_core.redaction import redact
from hippo_core.word_diff import Span, marked_lines, word_steps

_CONTEXT_LINES = 2
_CONTEXT_CHARACTERS = 160
_MAX_ROWS = 2000
_MAX_PLACES_IN_A_LINE = 3


class Row(NamedTuple):
    sign: str
    """`±` is a line that shows its old and its new words side by side."""
    number: int | None
    text: str


def diff_rows(changes: Changes, change: Recorded) -> list[Row]:
    """The change stands alone if the note has no place for it now."""
    texts = changes.in_note(change)
    # Whole texts are redacted, because a secret can span lines.
    old, new = (
        redact(text).splitlines() for text in texts or (change.proposal.old, change.proposal.new)
    )
    rows = [row if texts else row._replace(number=None) for row in _rows(old, new)]
    if len(rows) > _MAX_ROWS:
        rest = f"… {len(rows) - _MAX_ROWS:,} more: hippo show proposal {change.proposal.id}"
        return [*rows[:_MAX_ROWS], Row(" ", None, rest)]
    return rows


def nearest_rows(text: str, expected: str) -> list[Row]:
    """The lines of a note that are most like those of a passage which it no longer has."""
    lines, wanted = redact(text).splitlines(), filter(str.strip, redact(expected).splitlines()[:5])
    found = {near: line for line in wanted for near in get_close_matches(line, lines, n=1)}
    return [
        Row(" ", lines.index(near) + 1, _marked(marked_lines(line, near)[1][0]))
        for near, line in found.items()
        if near != line
    ]


def _rows(old: list[str], new: list[str]) -> Iterator[Row]:
    hunks = SequenceMatcher(None, old, new, autojunk=len(new) > _MAX_ROWS)
    text = "\n".join(new)
    titles = {text.count("\n", 0, heading.start): heading.title for heading in headings(text)}
    for count, hunk in enumerate(hunks.get_grouped_opcodes(_CONTEXT_LINES)):
        top, changed = hunk[0][3], next(step[3] for step in hunk if step[0] != "equal")
        section = max((at for at in titles if at < changed), default=top)
        if section < top:
            yield Row(" ", None, Markup("<i>… under {}</i>").format(titles[section]))
        elif count:
            yield Row(" ", None, "…")
        for action, first, last, start, end in hunk:
            if action == "equal":
                for at in range(start, end):
                    yield Row(" ", at + 1, _shortened(new[at]))
            else:
                yield from _changed(old[first:last], new[start:end], start + 1)


def _shortened(line: str) -> str:
    """A neighbour may be a whole paragraph, which would fill a phone's screen."""
    return line if len(line) <= _CONTEXT_CHARACTERS else f"{line[:_CONTEXT_CHARACTERS]}…"


def _changed(old: list[str], new: list[str], number: int) -> Iterator[Row]:
    merged = list(map(_in_one_line, old, new)) if len(old) == len(new) else []
    if merged and all(merged):
        yield from (Row("±", at, line) for at, line in enumerate(merged, number))
        return
    removed, added = marked_lines(*("".join(f"{line}\n" for line in side) for side in (old, new)))
    yield from (Row("-", None, _marked(line)) for line in removed)
    yield from (Row("+", at, _marked(line)) for at, line in enumerate(added, number))


def _in_one_line(old: str, new: str) -> str:
    """Empty if it would be harder to read than both lines, or would hide a change of spacing."""
    steps = word_steps(old, new)
    places = sum(step.is_changed for step in steps)
    if not 0 < places <= _MAX_PLACES_IN_A_LINE or any(
        not step.is_changed and step.old != step.new for step in steps
    ):
        return ""
    return Markup().join(
        _tagged("del", step.old) + _tagged("ins", step.new) if step.is_changed else step.new
        for step in steps
    )


def _marked(line: list[Span]) -> Markup:
    return Markup().join(_tagged("mark", text) if changed else text for text, changed in line)


def _tagged(tag: str, text: str) -> Markup:
    return Markup("<{0}>{1}</{0}>").format(tag, text) if text else Markup()
