"""What Claude Desktop knows of a local session beyond its transcripts: its title and folders."""

import re
from pathlib import Path, PureWindowsPath

from attrs import evolve

from hippo_agent_kit.json_values import list_at, parse_json, text_at
from hippo_agent_kit.mounts import Mounts
from hippo_agent_kit.settings_file import read_file
from hippo_core.errors import HippoError
from hippo_core.sources import Chunk, Entry

_ID_PREFIX = "claude-desktop-"
_MACHINE = re.compile(r"/sessions/([^/]+)")
_UPLOADS = re.compile(r"\s*<uploaded_files>.*?</uploaded_files>\s*", re.DOTALL)


class LocalSession:
    def __init__(self, storage: Path, cwd: str | None) -> None:
        """`cwd` is where Claude Code started."""
        file = Path(f"{storage}.json")
        record = parse_json(read_file(file)) if file.exists() else {}
        if not isinstance(record, dict):
            # Without the folders, a session in an excluded one would be indexed.
            raise HippoError(f"{file.name}, which names its folders, is damaged; restore it")
        chosen = list_at(record, "userSelectedFolders")
        folders = [folder for folder in chosen if folder and isinstance(folder, str)]
        self._title, self._storage = text_at(record, "title"), storage
        self._project = folders[0] if folders else None
        # The virtual machine has each folder under its last name.
        mounted = [*reversed(folders), str(storage / "outputs"), str(storage / "uploads")]
        started = _MACHINE.match(cwd or "")
        machine = f"/sessions/{started[1] if started else text_at(record, 'processName')}/mnt"
        self._mounts = Mounts({f"{machine}/{PureWindowsPath(f).name}": f for f in mounted})

    def translated(self, chunk: Chunk) -> Chunk:
        """What Claude Code's reader gave, under Claude Desktop's ids and the person's paths."""
        session = chunk.session
        session = evolve(
            session,
            id=_ID_PREFIX + session.id,
            parent=session.parent and _ID_PREFIX + session.parent,
            forked_from=session.forked_from and _ID_PREFIX + session.forked_from,
            cwd=self._folder(session.cwd and self._mounts.outside(session.cwd)),
            title=session.title if session.parent else self._title or session.title,
        )
        return evolve(chunk, session=session, entries=[*map(self._entry, chunk.entries)])

    def _entry(self, entry: Entry) -> Entry:
        entry = self._mounts.entry(entry)
        if entry.role == "user" and (uploads := _UPLOADS.match(entry.text)):
            typed = entry.text[uploads.end() :]
            entry = evolve(entry, text=typed) if typed else evolve(entry, origin="system")
        return evolve(entry, cwd=self._folder(entry.cwd)) if entry.cwd else entry

    def _folder(self, cwd: str | None) -> str | None:
        """Claude Code starts in a scratch folder, of the machine or among the session's files."""
        if not cwd or cwd.startswith("/sessions/") or self._storage.name in cwd:
            return self._project
        return cwd
