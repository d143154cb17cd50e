"""Finds Qwen Code's chats. Hooks load this module, so parsing is imported on use."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hippo_agent_kit.discovery import find_transcripts
from hippo_agent_kit.folders import agent_folder
from hippo_core.lazy import regex
from hippo_core.sources import AgentHooks, Chunk, Cursor, Transcript

ID_PREFIX = "qwen-"

_ID = r"[0-9a-fA-F-]{32,36}(?:-agent-[\w-]+)?"
_CHAT = regex(
    rf"(/projects/[^/]+)?/(?:chats/(?:archive/)?{_ID}|subagents/{_ID}/agent-[^/]+)\.jsonl$"
)


class QwenSource:
    def default_roots(self) -> list[Path]:
        folders = [qwen_folder(), agent_folder("QWEN_RUNTIME_DIR", qwen_folder())]
        return [folder.absolute() / "projects" for folder in dict.fromkeys(folders)]

    def discover(self, root: Path) -> Iterator[Transcript]:
        return find_transcripts(root, _is_chat)

    def read(self, transcript: Transcript, cursor: Cursor | None) -> Chunk:
        from hippo_agents.qwen.reader import QwenReader

        return QwenReader(transcript).read(cursor)

    def resume_command(self, session: str) -> list[str]:
        return ["qwen", "--resume", session.removeprefix(ID_PREFIX)]

    def agent_hooks(self) -> AgentHooks:
        from hippo_agents.qwen.hooks import QwenHooks

        return QwenHooks(qwen_folder() / "settings.json")


def sub_agent_id(session: str, agent: str) -> str:
    """An agent's id ends in that of its call, which some providers count up from zero."""
    return f"{ID_PREFIX}{agent}-{session[-8:]}"


def qwen_folder() -> Path:
    return agent_folder("QWEN_HOME", "~/.qwen")


def _is_chat(file: os.DirEntry[str]) -> bool:
    if "chats" not in file.path and "subagents" not in file.path:
        return False  # Much quicker than the pattern, over Claude Code's files in a shared root.
    if not (found := _CHAT.search(file.path.replace(os.sep, "/"))):
        return False
    if found[1]:
        return True
    # Anyone may keep other transcripts in a folder named `chats`.
    with suppress(OSError):
        if file.is_file():
            with open(file, "rb", buffering=0) as opened:
                return opened.read(64).removeprefix(b"\xef\xbb\xbf").startswith(b'{"uuid":"')
    return False
