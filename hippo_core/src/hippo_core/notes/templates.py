"""Obsidian's templates, whose front matter and links mean nothing until they are filled in."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import PurePosixPath

from hippo_core.errors import HippoError
from hippo_core.notes.note import Note

_SETTINGS = {
    "templates.json": ("folder",),
    "daily-notes.json": ("template",),
    "zk-prefixer.json": ("template",),
    "note-composer.json": ("template",),
    "plugins/templater-obsidian/data.json": ("templates_folder", "template"),
    "plugins/periodic-notes/data.json": ("template", "templatePath"),
}
"""For each file below `.obsidian`, the keys that name a template or a folder of them."""
_PLACEHOLDER = r"\{\{[^{}\n]+\}\}|<%"


class Templates:
    """`read` gives the bytes at a path, or None."""

    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self._named_in = cache(lambda vault: tuple(_named(read, vault)))

    def __contains__(self, note: Note) -> bool:
        path = note.path.casefold()
        # Many teams keep `.obsidian` out of git, and a clone must pass all the same.
        if "template" in path and re.search(_PLACEHOLDER, note.text):
            return True
        vaults = map(str, PurePosixPath(note.path).parents)
        named = (name for vault in vaults for name in self._named_in(vault))
        return any(path in (name, f"{name}.md") or path.startswith(f"{name}/") for name in named)


def _named(read: Callable[[str], bytes | None], vault: str) -> Iterator[str]:
    for file, keys in _SETTINGS.items():
        # Obsidian's files are not hippo's to check.
        with suppress(HippoError, ValueError, RecursionError):
            data = read(posixpath.normpath(f"{vault}/.obsidian/{file}"))
            for name in _values(json.loads(data or b"{}"), keys):
                if (path := posixpath.normpath(f"{vault}/{name}")) != vault:
                    yield path.casefold()


def _values(settings: object, keys: tuple[str, ...]) -> Iterator[str]:
    if isinstance(settings, dict):
        yield from (settings[key] for key in keys if isinstance(settings.get(key), str))
        settings = list(settings.values())
    for inner in settings if isinstance(settings, list) else ():
        yield from _values(inner, keys)
