"""Which notes link to a note. A note is read again only when its file has changed."""

import os
import posixpath
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from hippo_core.errors import HippoError
from hippo_core.notes import LinkResolver, links_in, read_document, read_note
from hippo_core.workspace import Workspace

_PAGE_ENDINGS = (".mdx", "/index.md", "/index.mdx", "/README.md")


class _Outgoing(NamedTuple):
    stamp: tuple[int, int] | None
    targets: dict[str, list[str]]
    """By the file name that they end in."""


class Backlinks:
    def __init__(self) -> None:
        self._known: dict[str, _Outgoing] = {}

    def to(
        self, wanted: str, workspace: Workspace, paths: Sequence[str], names: LinkResolver
    ) -> list[str]:
        root, name, linking = str(workspace.root), _file_name(wanted), []
        for path in paths:
            file = f"{root}/{path}"
            stamp, known = _stamp(file), self._known.get(file)
            if known is None or stamp is None or known.stamp != stamp:
                known = self._known[file] = _Outgoing(stamp, _targets(workspace, path))
            targets = known.targets.get(name)
            if targets and path != wanted and wanted in (page_for(t, path, names) for t in targets):
                linking.append(path)
        return linking


def page_for(target: str, linked_from: str, names: LinkResolver) -> str | None:
    """The note or document that a link opens."""
    return next(filter(None, (names.resolve(f, linked_from) for f in _files_for(target))), None)


def _files_for(target: str) -> list[str]:
    """A manual's site links a page as `/cli/check/`, and a folder stands for its first page."""
    bare = target.rstrip("/")
    if posixpath.splitext(bare)[1] in (".md", ".mdx"):
        return [bare]
    return [bare or target, *(bare + ending for ending in _PAGE_ENDINGS)]


def _stamp(file: str) -> tuple[int, int] | None:
    try:
        status = os.lstat(file)
    except OSError:
        return None
    return status.st_ctime_ns, status.st_size


def _targets(workspace: Workspace, path: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    # An unreadable note says why on its own page.
    with suppress(HippoError):
        note = read_note(workspace, path) or read_document(workspace, path)
        for link in links_in(note.text) if note else ():
            for file in _files_for(link.target) if link.is_markdown else [link.target]:
                found.setdefault(_file_name(file), []).append(link.target)
    return found


def _file_name(target: str) -> str:
    return unicodedata.normalize("NFC", posixpath.basename(target)).casefold().removesuffix(".md")
