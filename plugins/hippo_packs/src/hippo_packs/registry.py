"""An index of packs, which pins each one's content by a hash."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from attrs import asdict, evolve

from hippo_core.errors import HippoError
from hippo_core.files import write_atomic
from hippo_packs.checking import Pack, RefusalError
from hippo_packs.contents import content_hash
from hippo_packs.documents import PROTOCOL, TEXT, table
from hippo_packs.origin import SOURCE_SCHEMA, parse_json
from hippo_packs.sources import Source

_MAX_INDEX_BYTES = 8 * 1024 * 1024
_ENTRY = table(
    dict.fromkeys(("name", "version", "description", "content_hash"), TEXT)
    | {"source": SOURCE_SCHEMA}
)
_SCHEMA = table({"protocol": {"const": PROTOCOL}, "packs": {"type": "array", "items": _ENTRY}})


class Listed(NamedTuple):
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


def listed(pack: Pack, source: Source) -> Listed:
    return Listed(*pack.manifest, evolve(source, ref=source.commit), content_hash(pack.files))


def write_index(file: Path, entries: Sequence[Listed]) -> None:
    def row(entry: Listed) -> dict[str, object]:
        source = entry.source
        if source.kind == "path":
            # From the index, so that the two can move together.
            relative = os.path.relpath(source.location, file.absolute().parent)
            source = evolve(source, location=Path(relative).as_posix())
        return entry._asdict() | {"source": asdict(source, filter=lambda _, value: bool(value))}

    rows = [row(entry) for entry in sorted(entries, key=lambda entry: entry.name)]
    index = json.dumps({"protocol": PROTOCOL, "packs": rows}, indent=2, ensure_ascii=False)
    write_atomic(file, f"{index}\n".encode())


def read_index(file: Path) -> list[Listed]:
    if file.stat().st_size > _MAX_INDEX_BYTES:
        raise HippoError(f"{file} is over {_MAX_INDEX_BYTES >> 20} MiB, so it is no index")
    entries = []
    for row in parse_json(file.read_bytes(), _SCHEMA, file, "run `hippo registry build`")["packs"]:
        source = Source(**row["source"])
        if source.kind == "path":
            source = evolve(source, location=os.path.abspath(file.parent / source.location))
        entries.append(Listed(**row | {"source": source}))
    return entries


def find_listed(file: Path, name: str) -> Listed:
    for entry in read_index(file):
        if entry.name == name:
            return entry
    raise HippoError(f"{file} lists no pack {name}; see `hippo packs search --registry {file}`")
