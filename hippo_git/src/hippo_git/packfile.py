"""Opens a packfile from a stranger, whose few bytes may claim to unpack to gigabytes."""

import mmap
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from dulwich.object_format import SHA1
from dulwich.pack import DELTA_TYPES, Pack, PackData, unpack_object_at

from hippo_core.errors import HippoError

MIB = 1024 * 1024
OBJECT_LIMIT = 64 * MIB
UNPACKED_LIMIT = 256 * MIB
COUNT_LIMIT = 200_000
HEADER_BYTES = 12
SIZE_BYTES = 10  # the longest way to write a 64-bit size


@contextmanager
def open_pack(file: Path, url: str) -> Iterator[Pack]:
    """Index `file` by the hashes of its contents, so that an id vouches for what it finds."""
    try:
        with closing(PackData(file, SHA1)) as data:
            _check_sizes(file, len(data), url)
            data.create_index(str(file.with_suffix(".idx")))
    except HippoError:
        raise
    except Exception:  # dulwich meets a garbled pack with almost any exception
        raise HippoError(f"{url} sent a damaged or incomplete download; try again") from None
    with closing(Pack(str(file.with_suffix("")), object_format=SHA1)) as pack:
        yield pack


def _check_sizes(file: Path, count: int, url: str) -> None:
    def too_large(what: str) -> HippoError:
        return HippoError(f"{url} is too large ({what}); clone it and use the folder")

    if count > COUNT_LIMIT:
        raise too_large(f"over {COUNT_LIMIT:,} files and folders")
    total = 0
    for size in _sizes(file, count):
        total += size
        if size > OBJECT_LIMIT:
            raise too_large(f"one file is over {OBJECT_LIMIT // MIB} MiB")
        if total > UNPACKED_LIMIT:
            raise too_large(f"it unpacks to over {UNPACKED_LIMIT // MIB} MiB")


def _sizes(file: Path, count: int) -> Iterator[int]:
    """Each size that the pack declares, before it is unpacked. dulwich holds it to them."""
    with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as pack:
        offset = HEADER_BYTES
        for _ in range(count):
            header, _ = _number(pack[offset : offset + SIZE_BYTES])
            yield (header >> 7) << 4 | header & 0b1111  # the three bits between are the type
            unpacked, offset = unpack_object_at(pack, offset, SHA1.hash_func)
            if unpacked.pack_type_num in DELTA_TYPES:
                sizes = b"".join(unpacked.decomp_chunks)[: 2 * SIZE_BYTES]
                _base, rest = _number(sizes)
                yield _number(rest)[0]


def _number(data: bytes) -> tuple[int, bytes]:
    """A number written seven bits to the byte, lowest first, and what follows it."""
    value = 0
    for position, byte in enumerate(data):
        value |= (byte & 0x7F) << 7 * position
        if byte < 0x80:
            return value, data[position + 1 :]
    raise ValueError("a size has no end")
