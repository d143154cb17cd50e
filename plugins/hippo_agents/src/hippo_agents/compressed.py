"""Reads a zstd file of JSON lines as `read_lines` reads a plain one, with the same numbers."""

import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path

import zstandard

from hippo_core.errors import HippoError
from hippo_core.jsonl import Batch, Position

_BATCH_BYTES = 4 << 20
_MAX_LINE_BYTES = 32 << 20
_FINGERPRINT_BYTES = 4096
_BLOCK_BYTES = 1 << 16
_SLICE_BYTES = 256
"""Four bytes may unpack to 128 KiB, so this bounds what one step can produce."""
_MAX_PAUSED = 16

# zstd cannot seek. Going on from where this process paused keeps a long file's cost linear.
_paused: dict[tuple[Path, int], "_Unpacking"] = {}


class _Unpacking:
    """One pass through a file. It holds no open file, so it can be dropped at any time."""

    def __init__(self, path: Path) -> None:
        self.number = 0
        """Of the last line given."""
        self.is_damaged = False
        self._path = path
        self.lines = self._lines()

    def _lines(self) -> Iterator[bytes]:
        """Those that are not blank; no bytes for one that is too long."""
        start: list[bytes] = []
        length = 0
        for block in self._blocks():
            *ends, rest = block.split(b"\n")
            for end in ends:
                yield from self._line(b"".join([*start, end]), length + len(end))
                start, length = [], 0
            length += len(rest)
            if length <= _MAX_LINE_BYTES:
                start.append(rest)
        if not self.is_damaged:
            yield from self._line(b"".join(start), length)

    def _line(self, line: bytes, length: int) -> Iterator[bytes]:
        line = line if self.number else line.removeprefix(BOM_UTF8)
        if length > _MAX_LINE_BYTES or (line and not line.isspace()):
            self.number += 1
            yield b"" if length > _MAX_LINE_BYTES else line

    def _blocks(self) -> Iterator[bytes]:
        frame = zstandard.ZstdDecompressor().decompressobj()
        try:
            for packed in self._slices():
                while packed:
                    if frame.eof:
                        frame = zstandard.ZstdDecompressor().decompressobj()
                    if block := frame.decompress(packed):
                        yield block
                    packed = frame.unused_data
            self.is_damaged = not frame.eof
        except zstandard.ZstdError:
            self.is_damaged = True

    def _slices(self) -> Iterator[bytes]:
        offset = 0
        while True:
            with self._path.open("rb") as file:
                file.seek(offset)
                block = file.read(_BLOCK_BYTES)
            if not block:
                return
            offset += len(block)
            yield from (block[at : at + _SLICE_BYTES] for at in range(0, len(block), _SLICE_BYTES))


def read_compressed(path: Path, position: Position | None) -> Batch:
    """Read on from `position`. What precedes any damage is given before the error is raised."""
    fingerprint = _fingerprint(path)
    restarted = bool(position and position.get("fingerprint") != fingerprint)
    done = position["line"] if position and not restarted else 0
    unpacking = _paused.pop((path, fingerprint), None)
    if unpacking is None or unpacking.number > done:
        unpacking = _Unpacking(path)
    lines, size, oversized = [], 0, 0
    for line in unpacking.lines:
        if unpacking.number <= done:
            continue
        if line:
            lines.append((unpacking.number, line))
        else:
            oversized += 1
        if (size := size + len(line)) >= _BATCH_BYTES:
            break
    if unpacking.is_damaged and unpacking.number <= done:
        raise HippoError(
            f"it is damaged or cut short after {unpacking.number} lines; "
            "restore it from a backup, or move it away"
        )
    if more := size >= _BATCH_BYTES or unpacking.is_damaged:
        _paused[path, fingerprint] = unpacking
        if len(_paused) > _MAX_PAUSED:
            _paused.pop(next(iter(_paused)), None)
    skipped = {f"line over {_MAX_LINE_BYTES >> 20} MiB": oversized} if oversized else {}
    reached = {"line": unpacking.number, "fingerprint": fingerprint}
    return Batch(lines, reached, more, restarted, skipped)


def _fingerprint(path: Path) -> int:
    """Such a file never grows: any change means that it was written anew."""
    status = path.stat()
    with path.open("rb") as file:
        opening = file.read(_FINGERPRINT_BYTES)
    return zlib.crc32(f"{status.st_size}:{status.st_mtime_ns}".encode() + opening)
