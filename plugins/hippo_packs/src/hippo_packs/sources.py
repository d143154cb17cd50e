"""Where a pack comes from: a folder, a git repository, or hippo itself."""

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Literal, Self

from attrs import evolve, frozen

from hippo_core.errors import HippoError
from hippo_packs import manifest
from hippo_packs.contents import Contents, Node, read_folder, read_tree

_FIRST_PARTY = Path(__file__).with_name("data")
_GIT_URL = re.compile(
    r"(?P<url>https://[^/]+/[^@]+?)(?://(?P<folder>[^@]*))?(?:@(?P<ref>.+))?", re.IGNORECASE
)


@frozen
class Source:
    kind: Literal["path", "git", "first-party"]
    location: str
    """The folder, the repository's URL, or the first-party pack's name."""
    folder: str = ""
    """The folder inside the repository."""
    ref: str | None = None
    """What updates follow. None is the repository's default branch."""
    commit: str | None = None
    """The commit that was read."""

    @property
    def address(self) -> str:
        folder = f"//{self.folder}" if self.folder else ""
        return f"{self.location}{folder}{f'@{self.commit}' if self.commit else ''}"

    def __str__(self) -> str:
        return f"{self.kind}:{self.address}"

    def fetch(self) -> tuple[Contents, Self]:
        """The files as they are now, and this source with the commit that they came from."""
        if self.kind == "path":
            return read_folder(Path(self.location)), self
        if self.kind == "first-party":
            return read_first_party(self.location), self
        contents, commit = _read_repository(self)
        return contents, evolve(self, commit=commit)


def is_bare_name(given: str) -> bool:
    return not re.search(r"[/\\:]|^[.~]", given)


def parse_source(given: str) -> Source:
    """A URL, or else a path."""
    if found := _GIT_URL.fullmatch(given):
        folder = (found["folder"] or "").strip("/")
        if {".", ".."} & set(folder.split("/")):
            raise HippoError(f"the folder {folder!r} leaves the repository; give its plain path")
        return Source("git", found["url"].rstrip("/"), folder, found["ref"])
    if re.match(r"[\w+]+://|[\w.-]+@[\w.-]+:", given):
        raise HippoError("a git source must be an https URL: https://host/repo[//dir][@ref]")
    return Source("path", os.path.abspath(os.path.expanduser(given)))


def first_party_names() -> list[str]:
    return sorted(file.parent.name for file in _FIRST_PARTY.glob(f"*/{manifest.FILE}"))


def read_first_party(name: str) -> Contents:
    if name not in first_party_names():
        folder = f"write ./{name} for the folder, " if Path(name).is_dir() else ""
        raise HippoError(
            f"no first-party pack is named {name!r}; {folder}see `hippo packs search`, "
            "or name an index with --registry"
        )
    return read_folder(_FIRST_PARTY / name)


def _read_repository(source: Source) -> tuple[Contents, str]:
    from hippo_git.remote import Entry, remote_tree

    def nodes(folder: Entry) -> Iterator[Node]:
        for entry in tree.entries(folder):
            read = partial(tree.read, entry) if entry.kind == "file" else None
            children = partial(nodes, entry) if entry.kind == "folder" else None
            yield Node(entry.name, read, children)

    with remote_tree(source.location, source.ref) as tree:
        return read_tree(nodes(tree.folder(source.folder))), tree.commit
