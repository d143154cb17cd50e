"""Finds OpenCode's sessions. Every ingest loads this module, so parsing is imported on use."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hippo_agent_kit.databases import sessions_in
from hippo_agent_kit.discovery import Listing, find_transcripts
from hippo_agent_kit.folders import agent_folder
from hippo_core.sources import Chunk, Cursor, Transcript

# Builds from other release channels add the channel's name.
_DATABASE = re.compile(r"opencode(-[\w.-]+)?\.db")

# A session's own time does not follow its parts, so the stamp also describes the last message.
_SESSIONS = """
SELECT s.id, (SELECT count(*) FROM message WHERE session_id = s.id), s.time_updated, m.id,
    m.time_updated,
    (SELECT count(*) || ' ' || sum(time_updated) FROM part WHERE message_id = m.id)
FROM session s LEFT JOIN message m ON m.id = (
    SELECT id FROM message WHERE session_id = s.id ORDER BY time_created DESC, id DESC LIMIT 1
)
ORDER BY s.time_created
"""


class OpenCodeSource:
    def default_roots(self) -> list[Path]:
        return list(dict.fromkeys([_data_folder(), _chosen_database().parent]))

    def discover(self, root: Path) -> Iterator[Transcript]:
        chosen = _chosen_database()
        if chosen.is_file() and chosen.parent.resolve() == root.resolve():
            files = {root / chosen.name, *root.glob("opencode*.db")}
        else:
            found = find_transcripts(root, lambda file: _DATABASE.fullmatch(file.name), _narrow)
            files = {database.path for database in found}
        for file in sorted(files):
            yield from sessions_in(file, _SESSIONS)

    def read(self, transcript: Transcript, cursor: Cursor | None) -> Chunk:
        from hippo_agents.opencode.reader import read_chunk

        return read_chunk(transcript.path, transcript.part, cursor)

    def resume_command(self, session: str) -> list[str]:
        return ["opencode", "--session", session.removeprefix("opencode-")]


def _data_folder() -> Path:
    return agent_folder("XDG_DATA_HOME", "~/.local/share") / "opencode"


def _chosen_database() -> Path:
    return _data_folder() / (os.environ.get("OPENCODE_DB") or "opencode.db")


def _narrow(entries: Listing) -> Listing:
    """Keeps out of OpenCode's copies of whole projects, and Claude Code's project folders."""
    return [e for e in entries if e.name not in ("snapshot", "worktree") and e.name[0] != "-"]
