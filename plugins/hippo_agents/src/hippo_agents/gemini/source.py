"""Finds Gemini CLI's chats. Hooks load this module, so parsing is imported on use."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hippo_agent_kit.discovery import find_transcripts
from hippo_agent_kit.folders import agent_folder
from hippo_core.sources import AgentHooks, Chunk, Cursor, Transcript

_CHAT = re.compile(r"session-\d{4}-\d\d-\d\dT.*\.jsonl?")
_SUB_AGENT = re.compile(r"[/\\]chats[/\\][\w-]+[/\\][\w-]+\.jsonl?$")


class GeminiSource:
    def default_roots(self) -> list[Path]:
        # The macOS sandbox lets Gemini CLI write only to the cache.
        return [_folder() / "tmp", _folder().parent / ".cache/.gemini/tmp"]

    def discover(self, root: Path) -> Iterator[Transcript]:
        return find_transcripts(root, _is_chat)

    def read(self, transcript: Transcript, cursor: Cursor | None) -> Chunk:
        from hippo_agents.gemini.reader import GeminiReader

        return GeminiReader(transcript).read(cursor)

    def resume_command(self, session: str) -> list[str]:
        return ["gemini", "--resume", session.removeprefix("gemini-")]

    def agent_hooks(self) -> AgentHooks:
        from hippo_agents.gemini.hooks import GeminiHooks

        return GeminiHooks(_folder() / "settings.json")


def _folder() -> Path:
    """The variable stands in for the home folder, not for `.gemini`."""
    return agent_folder("GEMINI_CLI_HOME", "~") / ".gemini"


def _is_chat(file: os.DirEntry[str]) -> bool:
    if _CHAT.fullmatch(file.name):
        return True
    if "chats" not in file.path or not _SUB_AGENT.search(file.path):
        return False
    # Anyone may keep other transcripts in a folder named `chats`, but not beside its parent's chat.
    parent = Path(file).parent
    marked = (parent.parent.parent / ".project_root").exists()
    return marked or any(parent.parent.glob(f"session-*-{parent.name[:8]}.json*"))
