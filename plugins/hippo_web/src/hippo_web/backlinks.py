"""Which notes link to a note. A note is read again only when its file has changed."""

import os
import posixpath
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from hippo_core.errors import HippoError
from hippo_core.notes import LinkResolver, link_targets, read_document, read_note
from hippo_core.workspace import Workspace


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
            if targets and path != wanted and wanted in (names.resolve(t, path) for t in targets):
                linking.append(path)
        return linking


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
        for target in link_targets(note.text) if note else ():
            found.setdefault(_file_name(target), []).append(target)
    return found


def _file_name(target: str) -> str:
    return unicodedata.normalize("NFC", posixpath.basename(target)).casefold().removesuffix(".md")
