"""A workspace: a folder with `.hippo/hippo.toml` and notes."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from attrs import evolve, field, frozen

from hippo_core.document_list import DocumentList, is_markdown
from hippo_core.errors import HippoError
from hippo_core.lazy import regex
from hippo_core.real_paths import real_path
from hippo_core.settings import WorkspaceSettings

if TYPE_CHECKING:
    from hippo_core.history import Erasure
    from hippo_core.keeping import Keep
    from hippo_core.storage import Store
    from hippo_core.stored_data import StoredData

__all__ = ["HELD", "SETTINGS_FILE", "Reserved", "Workspace", "settings_file"]

SETTINGS_FILE = ".hippo/hippo.toml"
HELD = ".hippo/local/held"
"""It has a file for each answer that a person owes."""

_UNRECORDABLE = regex(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
"""No receipt can name a path with a control character, or with a byte that is not UTF-8."""

_PERSONAL = ("snapshots/", "sessions/", "local/")
"""What core keeps out of git, below `.hippo/`. Plugins may keep a person's data in `local/`."""


def settings_file(root: Path) -> Path:
    """A cloned repository could aim a link anywhere, so this file is never reached by one."""
    file = root / SETTINGS_FILE
    for place in (file.parent, file):
        if place.is_symlink():
            raise HippoError(f"{place} is a link, which hippo does not follow; use a real path")
    return file


class Reserved(NamedTuple):
    """A plugin's file or folder among the notes, which is never indexed, injected or dreamed on."""

    path: str
    """Relative to the notes folder."""
    gated: bool = False
    """Whether the plugin changes it through `hippo_core.gate`."""
    personal: bool = False
    """Whether it is a folder that stays out of git, which `hippo backup` then saves."""


def _inboxes(vault_settings: bytes) -> list[Reserved]:
    text = vault_settings.decode(errors="replace")
    named = re.findall(r"""\binbox["']?\s*:\s*["']?([^"'#,}\r\n]+)""", text)
    return [Reserved(folder.strip(), personal=True) for folder in ("inbox", *named)]


@frozen
class Workspace:
    root: Path
    settings: WorkspaceSettings
    store: Store
    reserve: Callable[[Workspace], Iterable[Reserved]] = field(default=lambda _: (), eq=False)
    stored_data: Callable[[], Iterable[StoredData]] = field(default=tuple, eq=False)
    keep: Keep | None = field(default=None, eq=False)
    """Its folder in hippo's home, for what is personal. None if it was opened for reading."""
    dormant: bool = False
    """Its settings and notes are on another branch, or gone. It is opened only to erase from it."""
    hidden_sessions: Callable[[], Collection[str]] = field(default=tuple, eq=False)
    erased: Callable[[], Erasure | None] = field(default=lambda: None, eq=False)
    """What has been forgotten by now. Ask just before you store what took long to work out."""

    @cached_property
    def _reserved(self) -> list[Reserved]:
        reserved = list(self.reserve(self))
        return reserved if Reserved("_hippo") in reserved else [*reserved, *self._unclaimed()]

    def _unclaimed(self) -> list[Reserved]:
        """A vault's inbox holds secrets in plain text, even if its plugin is broken or gone."""
        path = posixpath.normpath(f"{self.settings.notes_dir}/_hippo/config.yaml")
        if self.holds(path):
            return [Reserved("_hippo"), *_inboxes(self.store.read(path) or b"")]
        if not (self.keep and (self.keep.copy / path).is_file()):
            return []
        # On a branch from before the vault, git leaves the inbox where it is.
        notes = self.keep.copy / self.settings.notes_dir
        inboxes = _inboxes((self.keep.copy / path).read_bytes())
        return [inbox for inbox in inboxes if (notes / inbox.path / ".gitignore").exists()]

    @cached_property
    def personal_records(self) -> list[str]:
        """What stays out of git below `.hippo/`, as paths from there. A folder ends in a slash."""
        declared = (path for data in self.stored_data() for path in data.personal)
        return list(dict.fromkeys([*_PERSONAL, *declared]))

    @cached_property
    def personal_among_notes(self) -> list[str]:
        """The plugins' folders among the notes that stay out of git, each ending in a slash."""
        folders = (f"{self.settings.notes_dir}/{r.path}" for r in self._reserved if r.personal)
        return [f"{posixpath.normpath(folder)}/" for folder in folders]

    @cached_property
    def personal_paths(self) -> list[str]:
        """What stays out of git. A folder ends in a slash."""
        return [*(f".hippo/{path}" for path in self.personal_records), *self.personal_among_notes]

    @cached_property
    def _reserved_prefixes(self) -> tuple[str, ...]:
        return tuple(f"{posixpath.normpath(item.path).casefold()}/" for item in self._reserved)

    @cached_property
    def gated(self) -> Workspace:
        """The workspace as the gate sees it, where the gated files of plugins count as notes."""
        closed = [item for item in self._reserved if not item.gated]
        return evolve(self, reserve=lambda _: closed)

    @property
    def note_rules(self) -> Hashable:
        """Equal for two workspaces in which the same files would be notes."""
        return self.settings.notes_dir, self.settings.log_path, self._reserved_prefixes

    @property
    def notes_prefix(self) -> str:
        """What the path of every note starts with: nothing, or a folder and a slash."""
        return "" if self.settings.notes_dir == "." else f"{self.settings.notes_dir}/"

    def is_note(self, path: str) -> bool:
        """Whether a file at this workspace path would be a note."""
        folder = self.notes_prefix
        return (
            path.startswith(folder)
            and path.lower().endswith(".md")
            and path != self.settings.log_path
            and "/." not in f"/{path[len(folder) :]}"
            and "//" not in f"/{path}"
            and not f"{path[len(folder) :].casefold()}/".startswith(self._reserved_prefixes)
        )

    def holds(self, path: str) -> bool:
        """Whether something is at this path, within the store's reach."""
        try:
            return self.store.exists(path)
        except HippoError:
            return False

    def note_paths(self) -> list[str]:
        return [path for path in self.store.walk(self.settings.notes_dir) if self.is_note(path)]

    def is_markdown(self, path: str) -> bool:
        """Whether a file here would be the team's Markdown, not hippo's, git's or a plugin's."""
        folded, folder = path.casefold(), self.notes_prefix.casefold()
        return (
            is_markdown(path)
            and not _UNRECORDABLE.search(path)
            and folded != self.settings.log_path.casefold()
            and {"", ".", "..", ".git", ".hippo"}.isdisjoint(folded.split("/"))
            and not f"{folded}/".startswith(tuple(folder + p for p in self._reserved_prefixes))
        )

    @cached_property
    def _documents(self) -> DocumentList:
        return DocumentList(self.root, self.settings.documents)

    def is_document(self, path: str) -> bool:
        """Whether the setting `documents` covers the real file at this path, which may be a note.

        An entry that holds the whole notes folder, and more, leaves the notes alone.
        """
        entries = self._documents.covering(path) if is_markdown(path) else []
        if entries and self.settings.notes_dir != "." and self.is_note(path):
            entries = [e for e in entries if f"{e.base}/".startswith(f"{self.settings.notes_dir}/")]
        return bool(entries) and self.is_markdown(path) and real_path(self.root, path) == path

    def document_paths(self) -> list[str]:
        """Each document that is there, once, by the path of the real file."""
        return sorted(self.documents())

    def documents(self) -> Iterator[str]:
        """The same, nearest to the root first, for one who may not want them all."""
        found: set[str] = set()
        for entry in self._documents.entries:
            with suppress(HippoError, OSError):
                found.update(filter(is_markdown, entry.files(self.root, self.store.walk)))
        paths = sorted(found, key=lambda path: (path.count("/"), path))
        return (path for path in paths if self.is_document(path) and self._is_file(path))

    def _is_file(self, path: str) -> bool:
        return self.holds(path) and not os.path.isdir(f"{self.root}/{path}")
