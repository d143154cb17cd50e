"""Finds Claude Code's transcripts. Hooks load this module, so parsing is imported on use."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hippo_agent_kit.discovery import Listing, find_transcripts
from hippo_agent_kit.folders import agent_folder
from hippo_core.lazy import regex
from hippo_core.sources import AgentHooks, Chunk, Cursor, Transcript

_OTHER_LOGS = regex(
    r"""(history|session_index)\.jsonl     # typed input and titles
    | agent-acompact-                      # a replay of a session that ends in its summary
    | (rollout|session)-\d{4}-\d\d-\d\dT   # other agents' transcripts, under a shared root
    | .*\.(trajectory|checkpoint\.[-\w]{36})\.jsonl$  # OpenClaw's copies of its transcripts
    | \._                                  # what macOS adds to a copied folder
    """,
    re.VERBOSE,
)
_OTHER_FOLDERS = ("tool-results", ".openclaw", "GitHub.copilot-chat", "github.copilot-chat")


class ClaudeSource:
    def default_roots(self) -> list[Path]:
        return [config_folder() / "projects"]

    def discover(self, root: Path) -> Iterator[Transcript]:
        # Beside projects/, Claude Code keeps caches and plugins with JSON lines of their own.
        if root.name != "projects" and (root / "projects").is_dir():
            yield from find_transcripts(root, is_transcript, _files)
            root /= "projects"
        yield from find_transcripts(root, is_transcript, never_entered=_OTHER_FOLDERS)

    def read(self, transcript: Transcript, cursor: Cursor | None) -> Chunk:
        from hippo_claude.reader import ClaudeReader

        return ClaudeReader(transcript).read(cursor)

    def resume_command(self, session: str) -> list[str]:
        return ["claude", "--resume", session]

    def agent_hooks(self) -> AgentHooks:
        from hippo_claude.hooks import ClaudeHooks

        return ClaudeHooks(config_folder() / "settings.json")


def config_folder() -> Path:
    return agent_folder("CLAUDE_CONFIG_DIR", "~/.claude")


def is_transcript(file: os.DirEntry[str]) -> bool:
    if file.name == "journal.jsonl" and "subagents" in Path(file).parts:
        return False  # A workflow's record of what its sub-agents returned.
    if file.name == "audit.jsonl" and Path(file).parent.name.startswith("local_"):
        return False  # Claude Desktop's second copy of a session.
    return file.name.lower().endswith(".jsonl") and not _OTHER_LOGS.match(file.name)


def _files(entries: Listing) -> Listing:
    return [entry for entry in entries if not entry.is_dir()]
