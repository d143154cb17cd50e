"""`[[Links]]`, found and resolved as Obsidian does."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from hippo_core.notes.note import lines
from hippo_core.workspace import Workspace

_CODE_SPAN = re.compile(r"``.+?``|`[^`]+`")
_LINK = re.compile(r"\[\[([^\[\]\n]{1,300})\]\]")


def link_targets(markdown: str) -> list[str]:
    """What the text links to, without headings and aliases. Links in code do not count."""
    if "[[" not in markdown:
        return []
    targets = (
        re.split(r"\\?[|#]", inside)[0].strip()
        for line, code in lines(markdown)
        if not code and "[[" in line
        for inside in _LINK.findall(_CODE_SPAN.sub("", line))
    )
    return list(dict.fromkeys(filter(None, targets)))


class LinkResolver:
    """Finds a note by path or by a unique file name, ignoring case and Unicode normal form."""

    def __init__(self, notes_dir: str, list_paths: Callable[[], Iterable[str]]) -> None:
        self._notes_dir, self._list_paths = notes_dir, list_paths

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._list_paths():
            found[posixpath.basename(_key(path))].append(path)
        return found

    def resolve(self, target: str, linked_from: str = "") -> str | None:
        namesakes = self._by_name.get(posixpath.basename(_key(target)), [])
        for folder in (self._notes_dir, "", posixpath.dirname(linked_from)):
            wanted = _key(posixpath.join(folder, target))
            if exact := sorted(path for path in namesakes if _key(path) == wanted):
                return target if target in exact else exact[0]
        endings = [path for path in namesakes if _key(path).endswith(f"/{_key(target)}")]
        return endings[0] if len(endings) == 1 else None

    def linked_in(self, markdown: str) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self.resolve, link_targets(markdown)))))


class NoteNames(LinkResolver):
    """Resolves links among a workspace's notes."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.settings.notes_dir, workspace.note_paths)
        self._workspace = workspace

    def __contains__(self, path: str) -> bool:
        """Whether exactly this path is a note, which needs no look at the others."""
        return self._workspace.is_note(path) and self._workspace.holds(path)


def _key(path: str) -> str:
    folded = unicodedata.normalize("NFC", path).casefold().replace("\\", "/")
    return posixpath.normpath(folded).removesuffix(".md")
