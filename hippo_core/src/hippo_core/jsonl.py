"""For session sources: reading a growing file of JSON lines a few megabytes at a time."""

import json
import os
import zlib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from attrs import frozen

from hippo_core.lazy import regex
from hippo_core.sources import Transcript

_BATCH_BYTES = 4 << 20
_MAX_LINE_BYTES = 32 << 20
_BLOCK_BYTES = 1 << 18
_FINGERPRINT_BYTES = 4096
_UTF16_OPENINGS = (BOM_UTF16_LE, BOM_UTF16_BE, b'{\0"', b"\0{\0")
# Python's errors count the lines before them, so each costs as much as the text is long.
_MOST_TEARS = 32
_OPENING = regex(r'\{\s{0,4}("[^"\\]{0,64}")')
_PADDING = " \t\r\n\0\ufeff"
_BOUNDARY = regex(rf"[{_PADDING}]*+(?=\{{|\Z)")
_STRING_OR_BRACE = regex(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"|[{}]')
_parse = json.JSONDecoder(strict=False).raw_decode

Position = Mapping[str, int]
"""Where reading stopped. Keep it in the source's cursor."""


@frozen
class Batch:
    """The next complete lines of a file."""

    lines: Sequence[tuple[int, bytes]]
    """Each with its number, from 1. Blank lines are left out and take no number."""
    position: Position
    more: bool
    restarted: bool
    """The file was rewritten, so these lines are its first: drop what earlier ones taught."""
    skipped: Mapping[str, int]
    """Lines that were passed over, by cause, as `Chunk.skipped` has them."""
    taken: int = 0
    """Where the first line is only the rest of one: how many records its start had."""


def transcript_at(file: Path | os.DirEntry[str]) -> Transcript:
    """Describe a file without opening it. Raises `OSError` if it is gone."""
    status = file.stat()
    path = file if isinstance(file, Path) else Path(file)
    return Transcript(path, f"{status.st_size}:{status.st_mtime_ns}", status.st_size)


def read_lines(path: Path, position: Position | None) -> Batch:
    """Read on from `position`, or from the start. A line still being written waits for its end."""
    with path.open("rb", buffering=_BLOCK_BYTES) as file:
        offset, number, taken, restarted = 0, 0, 0, False
        if position:
            restarted = _fingerprint(file, position["offset"]) != position["fingerprint"]
            if not restarted:
                offset, number = position["offset"], position["line"]
                taken = position.get("taken", 0)
        if offset == 0:
            file.seek(0)
            opening = file.read(len(BOM_UTF8))
            if opening.startswith(_UTF16_OPENINGS):
                start = {"offset": 0, "line": 0, "fingerprint": _fingerprint(file, 0)}
                return Batch([], start, False, restarted, {"UTF-16 (save it as UTF-8)": 1})
            offset = len(BOM_UTF8) if opening == BOM_UTF8 else 0
        return _lines_from(file, offset, number, taken, restarted)


def _lines_from(file: BinaryIO, offset: int, number: int, taken: int, restarted: bool) -> Batch:
    """A line that was read before it had its newline keeps its number for what is added to it."""
    file.seek(offset)
    lines, oversized, stop, continued, unended = [], 0, offset + _BATCH_BYTES, 0, 0
    while offset < stop and not unended:
        line = file.readline(_BLOCK_BYTES)
        length = len(line)
        if not line.endswith(b"\n"):
            line, length, unended = _long_or_last_line(file, offset)
            if not length:
                break
        offset += length
        if not line.isspace():
            number += not taken
            if line:
                continued = continued or taken
                lines.append((number, line))
            else:
                oversized += 1
        taken = unended and taken + unended

    reached = {"offset": offset, "line": number, "fingerprint": _fingerprint(file, offset)}
    if taken:
        reached["taken"] = taken
    more = stop <= offset < os.fstat(file.fileno()).st_size
    skipped = {f"line over {_MAX_LINE_BYTES >> 20} MiB": oversized} if oversized else {}
    return Batch(lines, reached, more, restarted, skipped, continued)


def records_on(line: bytes) -> tuple[list[bytes], int]:
    """The whole objects on a line that is not JSON, and the number of stretches that are torn.

    A writer that is killed leaves a part of a record, and the next write goes on behind it.
    """
    text = line.decode(errors="surrogateescape")
    spans = _spans(text, ended=True)
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    gaps = zip(edges[::2], edges[1::2], strict=True)
    torn = sum(bool(text[start:end].strip(_PADDING)) for start, end in gaps)
    return [text[start:end].encode(errors="surrogateescape") for start, end in spans], torn


def _spans(text: str, *, ended: bool) -> list[tuple[int, int]]:
    """Where the records are. Unless the line has `ended`, its last one may still be growing."""
    spans, torn, start = [], 0, _next_record(text, 0) or 0
    while start < len(text) and torn < _MOST_TEARS:
        try:
            value, end = _parse(text, start)
            if isinstance(value, dict) and (following := _next_record(text, end)):
                spans.append((start, end))
                start = following
                continue
        except json.JSONDecodeError as error:
            end = error.pos
            if (ended or end < len(text)) and (swallowed := _swallowed(text, start, end)):
                spans.append(swallowed)
        except (ValueError, RecursionError):
            break
        torn += 1
        # Torn inside a string, a record ends in the opening of the next.
        resume = max(start + 1, end - 6, spans[-1][1] if spans else 0)
        start = opening.start() if (opening := _OPENING.search(text, resume)) else len(text)
    return spans


def _next_record(text: str, end: int) -> int | None:
    """None if something else follows, as it does after an object inside a record."""
    gap = _BOUNDARY.match(text, end)
    return gap and gap.end()


def _swallowed(text: str, start: int, end: int) -> tuple[int, int] | None:
    """The record that parsing took for a value, since the one before was torn where one was due.

    It has the torn one's first key, which tells it from a value that really was one.
    """
    opening, end = _OPENING.match(text, start), start + len(text[start:end].rstrip())
    if not opening or text[end - 1] != "}" or _next_record(text, end) is None:
        return None
    opened, last = [], None
    for token in _STRING_OR_BRACE.finditer(text, start, end):
        if token[0] == "{":
            opened.append(token.start())
        elif token[0] == "}" and opened:
            last = (opened.pop(), token.end())
    if last and last[1] == end and opening[1][1:-1] in _parse(text, last[0])[0]:
        return last
    return None


def _long_or_last_line(file: BinaryIO, start: int) -> tuple[bytes, int, int]:
    """The line at `start`, its length, and how many records it has if it lacks its newline.

    No bytes if it is too long, and no length if it is unfinished.
    """
    file.seek(start)
    length, ended = 0, False
    while not ended and (block := file.readline(_BLOCK_BYTES)):
        length += len(block)
        ended = block.endswith(b"\n")
    if length > _MAX_LINE_BYTES:
        return b"", length if ended else 0, 0
    file.seek(start)
    line = file.read(length)
    if ended:
        return line, length, 0
    # Editors save a last line without its newline.
    text = line.decode(errors="surrogateescape").rstrip()
    spans = _spans(text, ended=False)
    return (line, length, len(spans)) if spans and spans[-1][1] == len(text) else (b"", 0, 0)


def _fingerprint(file: BinaryIO, offset: int) -> int:
    """A checksum of both ends of what was read; appending to the file leaves it the same."""
    size = min(offset, _FINGERPRINT_BYTES)
    file.seek(0)
    head = file.read(size)
    file.seek(offset - size)
    return zlib.crc32(head + file.read(size))
