"""Where a link leads: by path as on a hosting site, or else by name as in Obsidian."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from hippo_core.errors import HippoError
from hippo_core.letters import caseless
from hippo_core.notes.link_syntax import Link, link_targets, links_in
from hippo_core.notes.note import Note
from hippo_core.workspace import Workspace

# A site's generator makes such pages, so no file needs to be there.
_PAGE_EXTENSIONS = ("", "html", "htm")


class LinkResolver:
    """Finds a note by path or by a unique file name, ignoring case and Unicode normal form.

    `exists` says whether any file or folder is at a path. It raises `HippoError` for one that is
    out of reach.
    """

    def __init__(
        self,
        notes_dir: str,
        list_paths: Callable[[], Iterable[str]],
        exists: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self._notes_dir, self._list_paths, self._exists = notes_dir, list_paths, exists

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._list_paths():
            found[posixpath.basename(_key(path))].append(path)
        return found

    def resolve(self, target: str, linked_from: str = "") -> str | None:
        namesakes = self._by_name.get(posixpath.basename(_key(target)), [])
        for place in self._places(target, linked_from) if namesakes else ():
            if exact := sorted(path for path in namesakes if _key(path) == _key(place)):
                return place if place in exact else exact[0]
            # The repository's README.md is no note of that name.
            if _is_file_name(target) and self._holds(place):
                return None
        if target.startswith("/") or (linked_from and _is_relative(target)):
            return None
        ending = "/" + re.sub(r"^(\.\./)+", "", _key(target))
        endings = [path for path in namesakes if f"/{_key(path)}".endswith(ending)]
        return endings[0] if len(endings) == 1 else None

    def linked_in(self, markdown: str, whole: str = "") -> list[str]:
        """The notes that a text links which is no note itself, and may be a part of `whole`."""
        return list(dict.fromkeys(filter(None, map(self.resolve, link_targets(markdown, whole)))))

    def broken_in(self, note: Note) -> Iterator[Link]:
        """Its links that lead to none of the listed files, and to nothing else that exists."""
        for link in links_in(note.body):
            if link.is_markdown and not _needs_a_file(link):
                continue
            places = self._places(link.target, note.path)
            if not (self.resolve(link.target, note.path) or self._may_exist(link, places)):
                yield link

    def _places(self, target: str, linked_from: str) -> list[str]:
        """The paths that the target may stand for, the likeliest first."""
        own = posixpath.dirname(linked_from)
        if target.startswith("/"):
            # The root is that of a vault, a site or the repository, which the link is inside of.
            parts = own.split("/")
            folders = [self._notes_dir, *("/".join(parts[:n]) for n in range(len(parts) + 1))]
        elif linked_from and _is_relative(target):
            folders = [own]
        elif _is_file_name(target):
            folders = [own, self._notes_dir, ""]
        else:
            folders = [self._notes_dir, "", own]
        joined = (posixpath.join(folder, target.lstrip("/")) for folder in folders)
        return list(dict.fromkeys(map(posixpath.normpath, joined)))

    def _holds(self, path: str) -> bool:
        try:
            return self._exists(path)
        except HippoError:
            return False

    def _may_exist(self, link: Link, places: Iterable[str]) -> bool:
        try:
            return link.is_markdown and any(map(self._exists, places))
        except HippoError:
            return True


class NoteNames(LinkResolver):
    """Resolves links among a workspace's notes."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.settings.notes_dir, workspace.note_paths, workspace.store.exists)
        self._workspace = workspace

    def resolve(self, target: str, linked_from: str = "") -> str | None:
        # Agents link a file by its full path.
        root = f"{self._workspace.root.as_posix()}/"
        if target.startswith(root):
            return path if (path := target.removeprefix(root)) in self else None
        return super().resolve(target, linked_from)

    def __contains__(self, path: str) -> bool:
        """Whether exactly this path is a note, which needs no look at the others."""
        return self._workspace.is_note(path) and self._workspace.holds(path)


def _needs_a_file(link: Link) -> bool:
    """A site serves `/logo.png` from a folder that only its settings name."""
    is_served = link.target.startswith("/") and link.extension != "md"
    is_placeholder = bool(re.search(r"[{}<>$*]", link.target))
    return not (link.extension in _PAGE_EXTENSIONS or is_served or is_placeholder)


def _is_relative(target: str) -> bool:
    return target.startswith(("./", "../"))


def _is_file_name(target: str) -> bool:
    """As a Markdown link has it, and a wiki link seldom."""
    return target.lower().endswith(".md")


def _key(path: str) -> str:
    folded = caseless(path).replace("\\", "/")
    return posixpath.normpath(folded).removesuffix(".md")
