"""An index of packs, which pins each one's content by a hash."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from attrs import asdict, evolve, frozen

from hippo_core.errors import HippoError
from hippo_core.files import read_within, write_atomic
from hippo_core.records import dump, read_record
from hippo_packs.checking import Pack, RefusalError
from hippo_packs.contents import content_hash
from hippo_packs.sources import Source

_MAX_MEBIBYTES = 8


@frozen
class Listed:
    name: str
    version: str
    description: str
    source: Source
    content_hash: str

    def verify(self, pack: Pack) -> None:
        if pack.name != self.name:
            raise RefusalError(f"the index lists {self.name}, but its source holds {pack.name}")
        if content_hash(pack.files) != self.content_hash:
            raise RefusalError(
                f"the content hash of {self.name} is not the one in the index: it has changed "
                "since the index was built"
            )


@frozen
class _Index:
    packs: list[Listed]


def listed(pack: Pack, source: Source) -> Listed:
    return Listed(*pack.manifest, evolve(source, ref=source.commit), content_hash(pack.files))


def write_index(file: Path, entries: Iterable[Listed]) -> None:
    packs = []
    for entry in sorted(entries, key=lambda entry: entry.name):
        if entry.source.kind == "path":
            # From the index, so that the two can move together.
            relative = os.path.relpath(entry.source.location, file.absolute().parent)
            entry = evolve(entry, source=Source("path", Path(relative).as_posix()))
        packs.append(entry)
    write_atomic(file, dump(asdict(_Index(packs), filter=lambda _, value: bool(value))))


def read_index(file: Path) -> Iterator[Listed]:
    data = read_within(file, _MAX_MEBIBYTES)
    for entry in read_record(_Index, data, file, remedy="run `hippo registry build`").packs:
        if entry.source.kind == "path":
            folder = os.path.abspath(file.parent / entry.source.location)
            entry = evolve(entry, source=evolve(entry.source, location=folder))
        yield entry


def find_listed(file: Path, name: str) -> Listed:
    for entry in read_index(file):
        if entry.name == name:
            return entry
    raise HippoError(f"{file} lists no pack {name}; see `hippo packs search --registry {file}`")
