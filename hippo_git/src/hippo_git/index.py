"""What git's index lists, also where it is split or sparse, which dulwich's own reader refuses."""

import io
import stat
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from dulwich.bitmap import EWAHBitmap
from dulwich.config import ConfigFile
from dulwich.index import (
    EXTENDED_FLAG_SKIP_WORKTREE,
    FLAG_EXTENDED,
    Index,
    IndexEntry,
    SerializedIndexEntry,
    read_index_header,
)
from dulwich.object_format import ObjectFormat
from dulwich.object_store import DiskObjectStore, iter_tree_contents
from dulwich.objects import ObjectID

from hippo_git.clone import Clone


@contextmanager
def open_objects(clone: Clone) -> Iterator[DiskObjectStore]:
    """Needs no refs, so it works however the repository keeps those."""
    config = ConfigFile.from_path(clone.common / "config")
    with closing(DiskObjectStore.from_config(clone.common / "objects", config)) as objects:
        yield objects


def read_index(clone: Clone, objects: DiskObjectStore) -> Index:
    """Every tracked file, once. Never write the result: it lacks stages and extensions."""
    file = clone.own / "index"
    index = Index(file, read=False, object_format=objects.object_format)
    for entry in _entries(file, objects.object_format) if file.exists() else ():
        if not stat.S_ISDIR(entry.mode):
            index[entry.name] = IndexEntry.from_serialized(entry)
            continue
        # A sparse index has one entry for a folder that is not checked out.
        if ObjectID(entry.sha) not in objects:
            raise ValueError("a partial clone lacks a folder's listing; run `git ls-files` once")
        for path, mode, id in iter_tree_contents(objects, ObjectID(entry.sha)):
            index[entry.name + path] = IndexEntry(
                0, 0, 0, 0, mode, 0, 0, 0, id, extended_flags=EXTENDED_FLAG_SKIP_WORKTREE
            )
    return index


def _entries(file: Path, ids: ObjectFormat) -> list[SerializedIndexEntry]:
    data = file.read_bytes()
    body, checksum = data[: -ids.oid_length], data[-ids.oid_length :]
    # With `index.skipHash`, git writes zeros.
    if any(checksum) and ids.hash_object(body) != checksum:
        raise ValueError(f"{file} is damaged")
    stream = io.BytesIO(body)
    version, total = read_index_header(stream)
    entries: list[SerializedIndexEntry] = []
    for _ in range(total):
        entries.append(_entry(body, stream, version, entries[-1].name if entries else b"", ids))
    while header := stream.read(8):
        name, size = struct.unpack(">4sL", header)
        extension = stream.read(size)
        if name == b"link" and any(shared := extension[: ids.oid_length]):
            earlier = _entries(file.with_name(f"sharedindex.{shared.hex()}"), ids)
            entries = _joined(earlier, entries, extension[ids.oid_length :])
        elif name not in (b"link", b"sdir") and not name[:1].isupper():
            raise ValueError(f"its index needs the extension {name.decode(errors='replace')}")
    return entries


def _entry(
    body: bytes, stream: io.BytesIO, version: int, previous: bytes, ids: ObjectFormat
) -> SerializedIndexEntry:
    """dulwich misreads a name of version 4 that drops 128 bytes or more of the one before."""
    start, layout = stream.tell(), struct.Struct(f">10L{ids.oid_length}sH")
    *numbers, id, flags = layout.unpack(stream.read(layout.size))
    extended = int.from_bytes(stream.read(2)) if flags & FLAG_EXTENDED else 0
    dropped, byte = -1, 0x80 if version == 4 else 0
    while byte & 0x80:
        (byte,) = stream.read(1)
        dropped = (dropped + 1) << 7 | byte & 0x7F
    end = body.index(0, stream.tell())
    name = (previous[: len(previous) - dropped] if version == 4 else b"") + body[
        stream.tell() : end
    ]
    stream.seek(end + 1 if version == 4 else start + ((end - start + 8) & ~7))
    changed, written = (numbers[0], numbers[1]), (numbers[2], numbers[3])
    device, inode, mode, user, group, size = numbers[4:]
    sha = id.hex().encode()
    return SerializedIndexEntry(
        name, changed, written, device, inode, mode, user, group, size, sha, flags, extended
    )


def _joined(
    shared: list[SerializedIndexEntry], own: list[SerializedIndexEntry], bitmaps: bytes
) -> list[SerializedIndexEntry]:
    """A split index marks the shared entries that it deletes, then those that it replaces."""
    second = 12 + 8 * int.from_bytes(bitmaps[4:8])
    deleted, replaced = (EWAHBitmap(part, len(shared)).bits for part in (bitmaps, bitmaps[second:]))
    for at, entry in zip(sorted(replaced), own, strict=False):
        entry.name, shared[at] = shared[at].name, entry
    return [entry for at, entry in enumerate(shared) if at not in deleted] + own[len(replaced) :]
