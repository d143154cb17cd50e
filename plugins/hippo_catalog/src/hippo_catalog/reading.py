"""Answers `find`, `ls`, `pack` and `show`."""

import posixpath
from collections.abc import Callable

from hippo_catalog.building import Catalog
from hippo_catalog.entries import Entry
from hippo_catalog.roots import Root
from hippo_core.errors import HippoError
from hippo_core.notes import Note, decode_note
from hippo_core.redaction import redact

_MOST_CANDIDATES = 10


def refreshed(root: Root) -> Catalog:
    """Answers come from the notes, so a root that cannot be written can still be searched."""
    catalog = Catalog(root)
    try:
        catalog.save()
    except OSError as error:
        root.warn(f"cannot refresh the generated files: {error.strerror}")
    for problem in catalog.problems:
        root.warn(problem)
    return catalog


def matches(catalog: Catalog, words: tuple[str, ...], pack: str | None) -> list[Entry]:
    wanted = [word.casefold() for word in words if word.strip()]

    def score(entry: Entry) -> int:
        return sum(map("\t".join(map(str, entry.row.values())).casefold().count, wanted))

    scored = [(score(entry), entry) for entry in catalog.entries if pack in (None, entry.pack)]
    return [entry for points, entry in sorted(scored, key=lambda pair: -pair[0]) if points]


def no_such_pack(catalog: Catalog, pack: str) -> str:
    available = ", ".join(catalog.pages)
    advice = f"choose from {available}" if available else "add a note first"
    return f"no note is in a pack named {pack!r}; {advice}"


def note_text(root: Root, name: str, mark: Callable[[Note, str], str]) -> str:
    """`mark` gives what to put above a note's redacted text."""
    name = name.removeprefix(f"{root.folder}/")
    if not name.strip() or name.startswith("/") or ".." in name.split("/"):
        raise HippoError(f"{name!r} is no name inside {root.folder}; give a note's file name")
    name, paths = posixpath.normpath(name), root.note_paths()
    for path in (root.path_of(name), root.generated + name, root.path_of(f"{name}.md")):
        # With notes all over a workspace, its other files are still not the catalog's to print.
        may_show = path.startswith(root.generated) or path in paths
        if may_show and (data := root.read(path)) is not None:
            return _text(path, data, mark)
    part = name.casefold()
    found = [name] if name in paths else [p for p in paths if part in root.name_of(p).casefold()]
    if len(found) == 1:
        return _text(found[0], root.read(found[0]) or b"", mark)
    if not found:
        raise HippoError(f"no note is named like {name!r}; try `{root.program} find`")
    some = redact(", ".join(map(root.name_of, found[:_MOST_CANDIDATES])))
    raise HippoError(f"{len(found)} notes are named like {name!r}; choose one, such as {some}")


def _text(path: str, data: bytes, mark: Callable[[Note, str], str]) -> str:
    if path.endswith(".tsv"):
        return redact(data.decode("utf-8-sig", "replace"))
    note = decode_note(path, data)
    text = redact(note.text)
    return mark(note, text) + text
