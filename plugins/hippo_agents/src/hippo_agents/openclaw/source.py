"""Finds OpenClaw's sessions. Every ingest loads this module, so parsing is imported on use."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hippo_agent_kit.databases import sessions_in
from hippo_agent_kit.discovery import Listing, find_transcripts
from hippo_core.sources import AgentHooks, Chunk, Cursor, Transcript

_DATABASE = "openclaw-agent.sqlite"
_LOG = re.compile(r"(?!\._).+(?<!\.trajectory)\.jsonl(\.reset\.[\dTZ.-]+)?(\.zst)?")
_HEADER = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"type":\s*"session"\s*,')
_SESSIONS = """
SELECT w.session_id, e.seq + 1, e.created_at, w.updated_at
FROM session_windows w JOIN transcript_events e ON e.session_id = w.session_id
    AND e.seq = (SELECT max(seq) FROM transcript_events WHERE session_id = w.session_id)
ORDER BY w.created_at
"""


class OpenClawSource:
    def default_roots(self) -> list[Path]:
        if chosen := os.environ.get("OPENCLAW_STATE_DIR", "").strip():
            return [Path(chosen).expanduser()]
        home = Path(os.environ.get("OPENCLAW_HOME", "").strip() or "~").expanduser()
        # `openclaw --profile NAME` keeps its state in .openclaw-NAME.
        return [home / ".openclaw", *sorted(home.glob(".openclaw-*"))]

    def discover(self, root: Path) -> Iterator[Transcript]:
        for found in find_transcripts(root, _is_wanted, _narrow):
            yield from (
                sessions_in(found.path, _SESSIONS) if found.path.name == _DATABASE else [found]
            )

    def read(self, transcript: Transcript, cursor: Cursor | None) -> Chunk:
        from hippo_agents.openclaw.reader import OpenClawReader

        return OpenClawReader(transcript).read(cursor)

    def agent_hooks(self) -> AgentHooks:
        from hippo_agents.openclaw.hooks import OpenClawHooks

        folder = self.default_roots()[0]
        chosen = os.environ.get("OPENCLAW_CONFIG_PATH", "").strip()
        return OpenClawHooks(folder, Path(chosen or folder / "openclaw.json").expanduser())


def _narrow(entries: Listing) -> Listing:
    """Keeps out of the workspaces, browser profiles and other agents' homes that OpenClaw holds."""
    names = {entry.name for entry in entries}
    if _DATABASE in names:
        return [entry for entry in entries if entry.name == _DATABASE]
    if "openclaw.json" in names:
        return [entry for entry in entries if entry.name == "agents"]
    # Claude Code's many project folders start with a dash.
    return [entry for entry in entries if entry.name != "codex-home" and entry.name[0] != "-"]


def _is_wanted(entry: os.DirEntry[str]) -> bool:
    if not _LOG.fullmatch(entry.name) or ".checkpoint." in entry.name:
        return entry.name == _DATABASE
    file = Path(entry)
    folder = file.parent.parent if file.parent.name == "cold" else file.parent
    if folder.name == "sessions" and folder.parent.parent.name == "agents":
        return True
    with suppress(OSError):
        if entry.is_file():
            with file.open("rb", buffering=0) as opened:
                return bool(_HEADER.match(opened.read(64)))
    return False
