"""Finds GitHub Copilot CLI's sessions. Hooks load this module, so parsing is imported on use."""

import os
from collections.abc import Iterator
from pathlib import Path

from hippo_agent_kit.discovery import Listing, find_transcripts
from hippo_agent_kit.folders import agent_folder
from hippo_agents.copilot.harness import DESCRIPTION, EVENTS, ID_PREFIX, SESSIONS
from hippo_core.sources import AgentHooks, Chunk, Cursor, Transcript


class CopilotSource:
    def default_roots(self) -> list[Path]:
        return [_folder() / SESSIONS]

    def discover(self, root: Path) -> Iterator[Transcript]:
        return find_transcripts(root, _is_session, _events_alone)

    def read(self, transcript: Transcript, cursor: Cursor | None) -> Chunk:
        from hippo_agents.copilot.reader import CopilotReader

        return CopilotReader(transcript).read(cursor)

    def resume_command(self, session: str) -> list[str]:
        return ["copilot", f"--resume={session.removeprefix(ID_PREFIX)}"]

    def agent_hooks(self) -> AgentHooks:
        from hippo_agents.copilot.hooks import CopilotHooks

        return CopilotHooks(_folder())


def _folder() -> Path:
    return agent_folder("COPILOT_HOME", "~/.copilot")


def _is_session(file: os.DirEntry[str]) -> bool:
    """Many programs write a file of this name."""
    if file.name != EVENTS:
        return False
    folder = Path(file).parent
    return folder.parent.name == SESSIONS or (folder / DESCRIPTION).exists()


def _events_alone(listing: Listing) -> Listing:
    """The rest of a session's folder is the agent's scratch space, which can hold anything."""
    return [*filter(_is_session, listing)] or listing
