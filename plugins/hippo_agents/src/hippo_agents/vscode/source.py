"""Finds VS Code's chats. Hooks load this module, so parsing is imported on use."""

import os
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from hippo_agent_kit.discovery import Listing, find_transcripts
from hippo_agent_kit.folders import vscode_folders
from hippo_agent_kit.json_values import parse_json
from hippo_core.sources import AgentHooks, Chunk, Cursor, Transcript

_CHAT_FOLDERS = ("chatSessions", "emptyWindowChatSessions")
_STORAGE_MARKS = frozenset({"state.vscdb", "workspace.json", *_CHAT_FOLDERS})


class VsCodeSource:
    def default_roots(self) -> list[Path]:
        places = ("workspaceStorage", "globalStorage/emptyWindowChatSessions")
        return [user / place for user in vscode_folders() for place in places]

    def discover(self, root: Path) -> Iterator[Transcript]:
        found = find_transcripts(root, _is_chat, _toward_chats)
        for folder, chats in groupby(found, lambda chat: chat.path.parent):
            # Without their folder, chats in an excluded one would be indexed.
            if _is_damaged(window := folder.parent / "workspace.json"):
                yield Transcript(window, "", problem="it is damaged, so its chats wait; restore it")
            else:
                yield from chats

    def read(self, transcript: Transcript, cursor: Cursor | None) -> Chunk:
        from hippo_agents.vscode.reader import read_chat

        return read_chat(transcript.path, cursor)

    def agent_hooks(self) -> AgentHooks:
        from hippo_agents.vscode.hooks import VsCodeHooks

        return VsCodeHooks()


def chatting_folders() -> list[Path]:
    """The `User` folder of each build in which Copilot's chat has run."""
    mark = "globalStorage/github.copilot-chat"
    return [user for user in vscode_folders() if (user / mark).is_dir()]


def _is_chat(file: os.DirEntry[str]) -> bool:
    # A shared root may hold thousands of other files, and making paths of them is slow.
    if file.path.split(os.sep)[-2] not in _CHAT_FOLDERS or file.name.startswith("."):
        return False
    path = Path(file)
    # A chat that goes on as a log leaves its older file behind.
    is_current = path.suffix == ".json" and not path.with_suffix(".jsonl").exists()
    return is_current or path.suffix == ".jsonl"


def _is_damaged(window: Path) -> bool:
    try:
        return not isinstance(parse_json(window.read_bytes()), dict)
    except OSError as error:
        return not isinstance(error, FileNotFoundError)


def _toward_chats(entries: Listing) -> Listing:
    """Beside the chats, extensions keep caches of any size."""
    if any(entry.name in _STORAGE_MARKS for entry in entries):
        return [entry for entry in entries if entry.name in _CHAT_FOLDERS]
    return entries
