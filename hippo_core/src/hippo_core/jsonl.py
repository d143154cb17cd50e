"""For session sources: reading a growing file of JSON lines a few megabytes at a time."""

import json
import os
import zlib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from attrs import frozen

from hippo_core.sources import Transcript

_BATCH_BYTES = 4 << 20
_MAX_LINE_BYTES = 32 << 20
_BLOCK_BYTES = 1 << 18
_FINGERPRINT_BYTES = 4096
_UTF16_OPENINGS = (BOM_UTF16_LE, BOM_UTF16_BE, b'{\0"', b"\0{\0")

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


def transcript_at(file: Path | os.DirEntry[str]) -> Transcript:
    """Describe a file without opening it. Raises `OSError` if it is gone."""
    status = file.stat()
    return Transcript(Path(file), f"{status.st_size}:{status.st_mtime_ns}", status.st_size)


def read_lines(path: Path, position: Position | None) -> Batch:
    """Read on from `position`, or from the start. A line still being written waits for its end."""
    with path.open("rb", buffering=_BLOCK_BYTES) as file:
        offset, number, restarted = 0, 0, False
        if position:
            restarted = _fingerprint(file, position["offset"]) != position["fingerprint"]
            if not restarted:
                offset, number = position["offset"], position["line"]
        if offset == 0:
            file.seek(0)
            opening = file.read(len(BOM_UTF8))
            if opening.startswith(_UTF16_OPENINGS):
                start = {"offset": 0, "line": 0, "fingerprint": _fingerprint(file, 0)}
                return Batch([], start, False, restarted, {"UTF-16 (save it as UTF-8)": 1})
            offset = len(BOM_UTF8) if opening == BOM_UTF8 else 0
        file.seek(offset)

        lines, oversized, stop = [], 0, offset + _BATCH_BYTES
        while offset < stop:
            line = file.readline(_BLOCK_BYTES)
            length = len(line)
            if not line.endswith(b"\n"):
                line, length = _long_or_last_line(file, offset)
                if not length:
                    break
            offset += length
            if not line.isspace():
                number += 1
                if line:
                    lines.append((number, line))
                else:
                    oversized += 1

        reached = {"offset": offset, "line": number, "fingerprint": _fingerprint(file, offset)}
        more = stop <= offset < os.fstat(file.fileno()).st_size
    skipped = {f"line over {_MAX_LINE_BYTES >> 20} MiB": oversized} if oversized else {}
    return Batch(lines, reached, more, restarted, skipped)


def _long_or_last_line(file: BinaryIO, start: int) -> tuple[bytes, int]:
    """The line at `start` and its length: no bytes if it is too long, no length if unfinished."""
    file.seek(start)
    length, ended = 0, False
    while not ended and (block := file.readline(_BLOCK_BYTES)):
        length += len(block)
        ended = block.endswith(b"\n")
    if length > _MAX_LINE_BYTES:
        return b"", length if ended else 0
    file.seek(start)
    line = file.read(length)
    return (line, length) if ended or _is_whole_object(line) else (b"", 0)


def _is_whole_object(line: bytes) -> bool:
    """Editors save a last line without its newline, and no part of an object is itself JSON."""
    try:
        return isinstance(json.loads(line.decode(errors="replace"), strict=False), dict)
    except (ValueError, RecursionError):
        return False


def _fingerprint(file: BinaryIO, offset: int) -> int:
    """A checksum of both ends of what was read; appending to the file leaves it the same."""
    size = min(offset, _FINGERPRINT_BYTES)
    file.seek(0)
    head = file.read(size)
    file.seek(offset - size)
    return zlib.crc32(head + file.read(size))
