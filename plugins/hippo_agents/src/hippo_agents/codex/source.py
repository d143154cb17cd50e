"""Finds Codex's rollouts. Hooks load this module, so parsing is imported on use."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hippo_agent_kit.discovery import find_transcripts
from hippo_agent_kit.folders import agent_folder
from hippo_core.sources import AgentHooks, Chunk, Cursor, Transcript

_ROLLOUT = re.compile(r"rollout-\d{4}-\d\d-\d\d.*\.json(?:l|l\.zst)?")


class CodexSource:
    def default_roots(self) -> list[Path]:
        return [_home() / "sessions", _home() / "archived_sessions"]

    def discover(self, root: Path) -> Iterator[Transcript]:
        return find_transcripts(root, _is_rollout)

    def read(self, transcript: Transcript, cursor: Cursor | None) -> Chunk:
        from hippo_agents.codex.reader import CodexReader

        return CodexReader(transcript).read(cursor)

    def resume_command(self, session: str) -> list[str]:
        return ["codex", "resume", session.removeprefix("codex-")]

    def agent_hooks(self) -> AgentHooks:
        from hippo_agents.codex.hooks import CodexHooks

        return CodexHooks(_home() / "hooks.json")


def _is_rollout(file: os.DirEntry[str]) -> bool:
    """Codex unpacks a rollout to resume it, so of two the plain one is current."""
    is_replaced = file.name.endswith(".zst") and os.path.isfile(file.path.removesuffix(".zst"))
    return bool(_ROLLOUT.fullmatch(file.name)) and not is_replaced


def _home() -> Path:
    return agent_folder("CODEX_HOME", "~/.codex")
