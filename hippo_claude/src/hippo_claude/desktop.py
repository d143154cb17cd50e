"""Finds Claude Desktop's local sessions. Hooks load this module, so parsing is imported on use.

Each is a record, `local_ID.json`, beside a folder `local_ID` in which Claude Code has kept its
transcripts. The `audit.jsonl` there repeats them. The Code tab's sessions are Claude Code's own.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from hippo_agent_kit.discovery import Listing, also_stamped_by, find_transcripts
from hippo_agent_kit.folders import application_folder
from hippo_claude.source import is_transcript
from hippo_core.sources import Chunk, Cursor, Transcript

_OTHER_FOLDERS = (".git", "node_modules", "skills-plugin", "tool-results")


class DesktopSource:
    def default_roots(self) -> list[Path]:
        return [application_folder() / "Claude/local-agent-mode-sessions"]

    def discover(self, root: Path) -> Iterator[Transcript]:
        for found in find_transcripts(root, _is_local, _toward_transcripts, _OTHER_FOLDERS):
            # A new title or folder changes only the record.
            yield also_stamped_by(found, Path(f"{_storage_of(found.path)}.json"))

    def read(self, transcript: Transcript, cursor: Cursor | None) -> Chunk:
        from hippo_claude.desktop_session import LocalSession
        from hippo_claude.reader import ClaudeReader

        chunk = ClaudeReader(transcript).read(cursor)
        storage = _storage_of(transcript.path) or transcript.path.parent
        return LocalSession(storage, chunk.session.cwd).translated(chunk)


def _storage_of(transcript: Path) -> Path | None:
    homes = (above for above in transcript.parents if above.name == ".claude")
    return next((home.parent for home in homes if home.parent.name.startswith("local_")), None)


def _is_local(file: os.DirEntry[str]) -> bool:
    # A shared root may hold thousands of other files, and making paths of them is slow.
    return "local_" in file.path and is_transcript(file) and _storage_of(Path(file)) is not None


def _toward_transcripts(entries: Listing) -> Listing:
    """A session's folder also holds the person's uploads and what was made for them."""
    folder = entries[0].path.split(os.sep)[-2] if entries else ""
    if folder == ".claude":
        return [entry for entry in entries if entry.name == "projects"]
    if folder.startswith("local_"):
        return [entry for entry in entries if entry.name == ".claude"]
    return entries
