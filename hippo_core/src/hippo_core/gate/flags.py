"""The mark that tells a person of a doubtful claim: ` *(Doubtful: why)*`, right after it."""

import re
from collections.abc import Iterator

from attrs import evolve

from hippo_core.gate.changes import Change, RefusedError
from hippo_core.gate.outline import rows
from hippo_core.gate.splicing import occurrences, plain
from hippo_core.notes import Note

_MAX_REASON = 400
_MARK = re.compile(r" ?\*\(Doubtful: (.*?)\)\*")
_CODE = r"(?<!`)(?P<ticks>`++)(?:(?!\n\s*\n)[\s\S])+?(?<!`)(?P=ticks)(?!`)"
# A mark inside one of these would break it.
_UNBROKEN = re.compile(
    rf"\[\[[^\]\n]*\]\]|\[[^\[\]]*\](?:\([^)\n]*\)|\[[^\]\n]*\])|{_CODE}"
    r"|<[^\s<>][^<>\n]*>|\b\w+://[^\s|]*[\w/]|\w+(?:[-./']\w+)*"
)
_REST_OF_SENTENCE = r"(?:(?![.!?]\s|\||\n\s*(?:\n|[-*+#] |\d+[.)] ))[\s\S])*?[.!?]?[*_]*"
_RULE = re.compile(r"[\s|:=*_-]*")


def flagged(claim: str, why: str) -> str:
    """The claim with its mark. Nothing in the reason can end the mark or a table's cell."""
    why = " ".join(why.split())
    if not why or len(why) > _MAX_REASON:
        raise RefusedError(f"a flag needs its reason in `new`, within {_MAX_REASON} characters")
    why = re.sub(
        rf"{_CODE}|(?P<stray>[*`<\\])", lambda m: f"\\{m[0]}" if m["stray"] else m[0], why
    ).replace("|", r"\|")
    return f"{claim} *(Doubtful: {why})*"


def added_mark(old: str, new: str) -> str | None:
    """The mark in which alone the texts differ."""
    marks = (m[0] for m in _MARK.finditer(new) if new[: m.start()] + new[m.end() :] == old)
    return next(marks, None)


def is_flag(old: str, new: str) -> bool:
    return added_mark(old, new) is not None


def without_marks(text: str) -> str:
    return _MARK.sub("", text)


def placed(change: Change, note: str) -> Change:
    """The flag with its mark at the nearest place where it breaks no Markdown."""
    text, old = plain(note), change.old
    found = occurrences(text, old) if old else []
    if len(found) != 1 or not change.new.startswith(old):
        return change
    (start, end), mark = found[0], change.new[len(old) :]
    at = start + len(re.sub(r"[\s|]+$", "", old))
    row = next((row for row in rows(text) if row.start < at <= row.end), None)
    if row is None or row.is_code or _RULE.fullmatch(row.text) or at == start:
        raise RefusedError("a flag cannot stand in a code block or on a rule; flag a sentence")
    paragraph = text.rfind("\n\n", 0, at) + 1
    spans = (span for span in _UNBROKEN.finditer(text, paragraph) if span.end() >= at)
    if (span := next(spans, None)) and span.start() < at:
        at = span.end()
    at = len(text) - len(text[at:].lstrip("*_~"))
    between = "" if text[start:at].rstrip("*_~").endswith((".", "!", "?")) else _REST_OF_SENTENCE
    if re.match(between + _MARK.pattern, text[at:]) or any(
        other.start() < at and start < other.end() for other in _MARK.finditer(text)
    ):
        raise RefusedError("the claim is flagged already")
    claim = text[start:at]
    # Without the end of its row, a cell may read like another.
    rest = text[at:end] if len(occurrences(text, claim)) > 1 else ""
    return evolve(change, old=claim + rest, new=claim + mark + rest)


def flags_in(note: Note) -> Iterator[tuple[int, str, str]]:
    """Each mark's line, counted from 1, what precedes it on that line, and its reason."""
    for row in rows(note.text) if "(Doubtful: " in note.text else ():
        code = [range(*span.span()) for span in re.finditer(_CODE, row.text)]
        for mark in () if row.is_code else _MARK.finditer(row.text):
            if not any(mark.start() in span for span in code):
                claim = _MARK.sub("", row.text[: mark.start()]).lstrip("-+| \t")
                yield note.text.count("\n", 0, row.start) + 1, claim, mark[1]
