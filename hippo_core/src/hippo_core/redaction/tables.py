"""Secrets in a table: under a heading that names them, or beside one."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from hippo_core.redaction import values as judge
from hippo_core.redaction.names import ANY, MAYBE_PASSWORD
from hippo_core.redaction.syntax import BLANK, NEWLINE, QUOTE, QUOTED, SPACE, Rule, bare, compiled

_NAME = rf"(?:{ANY}|{MAYBE_PASSWORD}|(?i:\btoken))"
_BAR = r"(?:[|│┃]|\\+u250[23])"
_SEPARATORS = (_BAR, r"(?:\t|\\+t)", ",", ";", "  +")
_WRAPPING = rf"(?:{SPACE}|{QUOTE}|\*\*)*"
_HEADING = rf"{_WRAPPING}[\w .-]*{_NAME}{_WRAPPING}"
_HEADINGS = r"""(?:[^\\(){}<>=:.]|\\+[ut"]|\(\w+\))*"""
_RULING = r"(?:[ |:+=─-╿-]|\\+u25[0-7][0-9a-f])*"
# How a viewer numbers lines, or a text inside JSON starts.
_LINE_NUMBER = r"""(?:.*": ?\\*")?(?: *\d+(?:\t|\\+t|→|\\+u2192))?"""
_MAX_LINE_BYTES = 2000


class _Heading(NamedTuple):
    separator: str
    width: int
    wanted: list[int]


def _column(data: bytes, match: Any) -> Iterator[tuple[int, int]]:
    """The cells below a heading, for as long as the rows have as many cells as its own."""
    start = _line_start(data, match.start() + 2)
    lines = _lines(data, start)
    if not (heading := _heading(data, next(lines, (0, 0)))):
        return
    value = compiled(rf"{_WRAPPING}{bare()}{_WRAPPING}(?:[,}}\]].*)?")
    for line in lines:
        if line[0] < line[1] and compiled(_RULING).fullmatch(data, *line):
            continue
        row = _cells(data, line, heading.separator)
        if len(row) != heading.width:
            return
        found = (value.fullmatch(data, *row[number]) for number in heading.wanted)
        yield from (each.span(1) for each in found if each)
        # A row that passes for the same heading is read from anew, and none must be read twice.
        if _heading(data, line) == heading:
            return


def _heading(data: bytes, line: tuple[int, int]) -> _Heading | None:
    if not (compiled(_HEADINGS).fullmatch(data, *line) and compiled(_NAME).search(data, *line)):
        return None
    for separator in _SEPARATORS:
        cells = [data[start:end] for start, end in _cells(data, line, separator)]
        wanted = [n for n, cell in enumerate(cells) if compiled(_HEADING).fullmatch(cell)]
        words = [len(cell.split()) for cell in cells]
        # Without bars, a blank heading is the indent or the last comma of a list in code.
        if wanted and len(cells) > 1 and max(words) < 6 and (separator == _BAR or all(words)):
            is_row = _follows_a_row(data, line[0], separator, len(cells))
            return None if is_row else _Heading(separator, len(cells), wanted)
    return None


def _follows_a_row(data: bytes, start: int, separator: str, width: int) -> bool:
    """Then the line is one too, of a table that lists fields, and heads nothing."""
    for _ in range(2):
        if not (start := _line_start(data, start)):
            return False
        start = _line_start(data, start - 1)
        line = next(_lines(data, start), (0, 0))
        if line[0] == line[1] or not compiled(_RULING).fullmatch(data, *line):
            is_sentence = separator == "," and b", " in data[slice(*line)]
            return len(_cells(data, line, separator)) == width and not is_sentence
    return False


def _line_start(data: bytes, position: int) -> int:
    """Or, in a line that is too long for a row, a place from which `_lines` finds no end."""
    earliest = max(0, position - _MAX_LINE_BYTES - 2)
    breaks = (data.rfind(end, earliest, position) for end in (b"\n", rb"\n"))
    return max(at + length if at >= 0 else earliest for length, at in enumerate(breaks, 1))


def _lines(data: bytes, start: int) -> Iterator[tuple[int, int]]:
    if data.startswith(b'"\\', start):
        start += 1
    while start < len(data):
        found = compiled(NEWLINE).search(data, start, start + _MAX_LINE_BYTES)
        if not found and start + _MAX_LINE_BYTES < len(data):
            return
        end = found.start() if found else len(data)
        yield compiled(_LINE_NUMBER).match(data, start, end).end(), end
        start = found.end() if found else len(data)


def _cells(data: bytes, line: tuple[int, int], separator: str) -> list[tuple[int, int]]:
    start, end = line
    cells = []
    in_quotes = r"""\\*"[^"\n]*"|""" if separator in ",;" else ""
    for found in compiled(f"{in_quotes}({separator})").finditer(data, start, end):
        if found.lastindex:
            cells.append((start, found.start()))
            start = found.end()
    return [*cells, (start, end)]


def _html_column(data: bytes, match: Any) -> Iterator[tuple[int, int]]:
    before = data[max(0, match.start() - _MAX_LINE_BYTES) : match.start()]
    number = before.rpartition(b"<tr")[2].count(b"</th>")
    cell = compiled(rf"(</table>|<th[ >])|<tr[ >]|<td[^>]*>(?:{BLANK}|<code>)*([^<\s\\]*)")
    place = -1
    for found in cell.finditer(data, match.end(), match.end() + 10 * _MAX_LINE_BYTES):
        if found[1]:
            return
        place = -1 if found[2] is None else place + 1
        if place == number:
            yield found.span(2)


_ITEM = rf"""{QUOTE}[^\n'"\\]*{QUOTE}|[^\s,()'"\\]+(?:\([^()\n]*\))?"""


def _inserted(data: bytes, match: Any) -> Iterator[tuple[int, int]]:
    """The strings that an INSERT gives to such columns."""
    columns = match[1].split(b",")
    wanted = [n for n, name in enumerate(columns) if compiled(_HEADING).fullmatch(name.strip())]
    position = match.end()
    row = compiled(rf"(?:[\s,]|\\+[nrt])*\(((?:{_ITEM}|[\s,]|\\+[nrt])*)\)")
    while wanted and (found := row.match(data, position, position + _MAX_LINE_BYTES)):
        items = list(compiled(rf"\\+[nrt]|({_ITEM})").finditer(data, *found.span(1)))
        spans = [item.span() for item in items if item.lastindex]
        for number in wanted if len(spans) == len(columns) else ():
            if string := compiled(QUOTED).fullmatch(data, *spans[number]):
                yield string.span(string.lastindex)
        position = found.end()


_AFTER_CELL = rf"{_WRAPPING}(?:{_BAR}|[,;\t]|\\+t|  |{NEWLINE})"

TABLES = (
    Rule(
        "password",
        rf"{_NAME}{_AFTER_CELL}",
        judge.cell,
        values_at=_column,
    ),
    Rule(
        "password",
        rf"{ANY}{_WRAPPING}(?:{_BAR}|\t|\\+t){_WRAPPING}{bare('|')}{_WRAPPING}(?:{_BAR}|{NEWLINE}|$)",
        judge.chosen,
        cue=ANY,
    ),
    Rule(
        "password",
        rf"(?:^|{NEWLINE}){QUOTE}?[\w.-]*{ANY}{QUOTE}?[,;]{QUOTE}?{bare(',;')}{QUOTE}?(?:{NEWLINE}|$)",
        judge.likely,
        cue=rf"{ANY}{QUOTE}?[,;][^\s]",
    ),
    Rule(
        "password",
        rf"{ANY}</th>(?:{BLANK}*<th[^>]*>[^<]*</th>)*",
        judge.likely,
        cue="</th>",
        values_at=_html_column,
    ),
    Rule(
        "password",
        r"(?i:insert +into +[^\s(]+ *)\(([^()]*)\)(?:\s|\\+[nrt])*(?i:values)",
        judge.quoted_password,
        cue="(?i:insert +into )",
        values_at=_inserted,
    ),
)
