"""What the entries of the setting `documents` cover: files, folders and globs."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from hippo_core.real_paths import real_path

_MARKDOWN = re.compile(r"(?:[^/]\.(?:md[xc]?|markdown)|(?:^|/)\.(?:cursor|windsurf|cline)rules)$")
_WILDCARD = re.compile(r"[*?]")


def is_markdown(path: str) -> bool:
    """By its name. Cursor's rules and documentation sites have endings of their own."""
    return bool(_MARKDOWN.search(path.lower()))


class Entry(NamedTuple):
    base: str
    """The real path of what stands before the first wildcard."""
    glob: tuple[str, ...]

    def covers(self, path: str) -> bool:
        """As in a shell, a hidden name must be spelled out."""
        names, base = _names(path), _names(self.base)
        if names[: len(base)] != base:
            return False
        glob, reached = (*self.glob, "**"), {0}
        for name in names[len(base) :]:
            reached = _after(name, glob, reached)
        return len(glob) - 1 in _with_skips(glob, reached)

    def files(self, root: Path, walk: Callable[[str], Sequence[str]]) -> Iterator[str]:
        """All that it may cover. `walk` lists no hidden names."""
        if self.glob and self.glob[0] != "**" and os.path.isdir(root / self.base):
            # `packages/*/README.md` must not cost a walk through every package.
            for name in os.listdir(root / self.base):
                base = Path(self.base, name).as_posix()
                if _matches(name, self.glob[0]) and not (root / base).is_symlink():
                    yield from Entry(base, self.glob[1:]).files(root, walk)
            return
        below = walk(self.base)
        yield from (self.base, *below)
        hidden = next((at for at, name in enumerate(self.glob) if _is_plain_hidden(name)), None)
        if hidden is not None:
            above = Entry(self.base, self.glob[:hidden])
            folders = {str(folder) for path in below for folder in Path(path).parents}
            for folder in filter(above.covers, folders):
                base = Path(folder, self.glob[hidden]).as_posix()
                yield from Entry(base, self.glob[hidden + 1 :]).files(root, walk)


class DocumentList:
    def __init__(self, root: Path, entries: Sequence[str]) -> None:
        self._root = root
        self.entries = [e for text in entries if text[0] != "!" and (e := _entry(root, text))]
        self._left_out = [e for text in entries if text[0] == "!" and (e := _entry(root, text[1:]))]

    def covering(self, path: str) -> list[Entry]:
        found = [e for e in self.entries if e.covers(path) and not self._in_checkout(e, path)]
        return [] if found and any(entry.covers(path) for entry in self._left_out) else found

    def _in_checkout(self, entry: Entry, path: str) -> bool:
        """Whether another repository or a worktree lies between the entry and the file."""
        names = path.split("/")
        folders = ("/".join(names[:at]) for at in range(len(_names(entry.base)) + 1, len(names)))
        return any(os.path.lexists(f"{self._root}/{folder}/.git") for folder in folders)


def _entry(root: Path, text: str) -> Entry | None:
    names = [name for name in text.split("/") if name not in ("", ".")]
    at = next((at for at, name in enumerate(names) if _WILDCARD.search(name)), len(names))
    base = real_path(root, "/".join(names[:at]))
    return Entry(base, _names("/".join(names[at:]))) if base else None


def _names(path: str) -> tuple[str, ...]:
    return () if path in ("", ".") else tuple(normalize("NFC", path).split("/"))


def _is_plain_hidden(name: str) -> bool:
    return name.startswith(".") and not _WILDCARD.search(name)


def _with_skips(glob: Sequence[str], reached: set[int]) -> set[int]:
    """`**` may stand for no folder at all."""
    for at, name in enumerate(glob[:-1]):
        if at in reached and name == "**":
            reached = reached | {at + 1}
    return reached


def _after(name: str, glob: Sequence[str], reached: set[int]) -> set[int]:
    """The places in the glob that one more name of a path leads to."""
    places = (at for at in _with_skips(glob, reached) if _matches(name, glob[at]))
    return {at if glob[at] == "**" else at + 1 for at in places}


def _matches(name: str, pattern: str) -> bool:
    if name.startswith(".") or name == "node_modules":
        return name == pattern
    # Brackets are ordinary in the names of pages.
    return fnmatchcase(normalize("NFC", name).lower(), pattern.lower().replace("[", "[[]"))
