"""`doctor` and `sweep`."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from hippo_catalog.building import Catalog
from hippo_catalog.entries import Entry
from hippo_catalog.roots import Root
from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_core.notes import LinkResolver, Note, Templates
from hippo_core.redaction import redact

_MARKER = re.compile(r"\[redacted:([^\]]+)\]")


class Finding(NamedTuple):
    check: str
    text: str
    fails: bool = False


def examine(catalog: Catalog) -> Iterator[Finding]:
    root, budget = catalog.root, catalog.config.router_budget_bytes
    yield from (Finding("file", problem, True) for problem in catalog.problems)
    if catalog.router.size > budget:
        advice = f"MEMORY.md needs {catalog.router.size} bytes at least; raise router_budget_bytes"
        yield Finding("budget", advice, True)
    yield from (Finding("budget", line) for line in catalog.shortenings())
    for path in root.stray_paths():
        yield Finding("stray", f"{path} is no note; run `{root.program} sweep`", True)
    yield from _broken_links(catalog)
    yield from _legacy_links(catalog)
    first_with: dict[str, str] = {}
    for entry in catalog.entries:
        path = entry.note.path
        yield from _secrets(entry)
        if entry.description == "placeholder":
            yield Finding("placeholder", f"{path} still has the template's description")
        elif entry.description == "missing":
            yield Finding("description", f"{path} has none")
        if (twin := first_with.setdefault(entry.note.text, path)) != path:
            yield Finding("duplicate", f"{path} is the same as {twin}")


def _secrets(entry: Entry) -> Iterator[Finding]:
    text = entry.note.text
    for kind in Counter(_MARKER.findall(redact(text))) - Counter(_MARKER.findall(text)):
        if kind in ("email", "binary"):
            yield Finding("private", f"{entry.note.path} holds {kind} data, which is not indexed")
        else:
            yield Finding(
                "secret", f"{entry.note.path} holds one ({kind}); remove and revoke it", True
            )


def _broken_links(catalog: Catalog) -> Iterator[Finding]:
    root = catalog.root
    # Among all files, since a link may be to an attachment.
    files = LinkResolver(
        root.notes_dir, lambda: root.walk(root.notes_dir), lambda path: root.place(path).exists()
    )
    templates = Templates(root.read)
    for note in (entry.note for entry in catalog.entries if entry.note not in templates):
        for link in files.broken_in(Note(note.path, redact(note.text))):
            yield Finding("link", redact(f"{note.path}: {link.complaint}"), True)


def _legacy_links(catalog: Catalog) -> Iterator[Finding]:
    folder = catalog.root.folder
    for link in catalog.config.legacy_links:
        old, target = folder / os.path.expanduser(link.path), os.path.realpath(folder / link.target)
        if not os.path.lexists(old):
            yield Finding("legacy", f"{link.path} does not exist")
        elif os.path.realpath(old) != target:
            fault = "points elsewhere" if old.is_symlink() else "is a second store"
            yield Finding("legacy", f"{link.path} {fault}; make it a link to {target}", True)


def sweep_strays(root: Root) -> list[tuple[str, str]]:
    """Returns where each stray was, and where it is now."""
    moved, stamp = [], f"{clock.now().astimezone():%Y%m%d-%H%M%S}"
    for path in root.stray_paths():
        archived = f"{root.archive}/stray-{stamp}__{posixpath.basename(path)}"
        if os.path.lexists(place := root.place(archived)):
            raise HippoError(f"{archived} exists; sweep again in a second")
        place.parent.mkdir(parents=True, exist_ok=True)
        (root.folder / path).rename(place)
        moved.append((path, archived))
    return moved
