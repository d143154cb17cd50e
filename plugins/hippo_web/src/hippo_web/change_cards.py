"""Recorded changes as the pages show them."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from hippo_core.app import Hippo
from hippo_core.gate import Changes, Recorded
from hippo_core.redaction import redact

_CONTEXT_LINES = 3
_MAX_ROWS = 2000


class Row(NamedTuple):
    sign: str
    number: int | None
    text: str


class _Latest:
    changes: Changes | None = None


def open_changes(app: Hippo) -> Changes:
    _Latest.changes = Changes(app, app.require_workspace(), _Latest.changes)
    return _Latest.changes


def diff_rows(changes: Changes, change: Recorded) -> list[Row]:
    """The change among its neighbouring lines, or alone if the note has no place for it now."""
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


def _rows(old: list[str], new: list[str]) -> Iterator[Row]:
    for count, hunk in enumerate(
        SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES)
    ):
        if count:
            yield Row(" ", None, "…")
        for action, first, last, start, end in hunk:
            if action != "equal":
                yield from (Row("-", None, line) for line in old[first:last])
            sign = " " if action == "equal" else "+"
            yield from (Row(sign, at + 1, new[at]) for at in range(start, end))
