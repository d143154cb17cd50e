"""For an agent that works in a container or a virtual machine: the person's paths for its own."""

import re
from collections.abc import Mapping

from attrs import evolve

from hippo_core.sources import Entry


class Mounts:
    """`Mounts({"/workspaces/shop": "/home/dev/shop"})`. Projects and `exclude` go by the latter."""

    def __init__(self, folders: Mapping[str, str]) -> None:
        self._folders = folders
        names = "|".join(map(re.escape, sorted(folders, key=len, reverse=True)))
        self._inside = re.compile(rf"(?<![\w./-])(?:{names})(?![\w.-])")

    def outside(self, text: str) -> str:
        """A path or a command, with the person's name for each mounted folder in it."""
        if not self._folders:
            return text
        return self._inside.sub(lambda found: self._folders[found[0]], text)

    def entry(self, entry: Entry) -> Entry:
        """Its folder and files, and the text of a call. What was said or printed stays."""
        if not self._folders:
            return entry
        return evolve(
            entry,
            text=self.outside(entry.text) if entry.role == "tool_use" else entry.text,
            reads=tuple(map(self.outside, entry.reads)),
            edits=tuple(map(self.outside, entry.edits)),
            cwd=entry.cwd and self.outside(entry.cwd),
        )
