"""Finds Pi's sessions. Hooks load this module, so parsing is imported on use."""

import os
from collections.abc import Iterator
from pathlib import Path

from hippo_agent_kit.discovery import find_transcripts
from hippo_agent_kit.folders import agent_folder
from hippo_core.lazy import regex
from hippo_core.sources import AgentHooks, Chunk, Cursor, Transcript

ID_PREFIX = "pi-"

_SESSION = regex(r"\d{4}-\d\d-\d\dT[\d-]+Z_[\w-]+\.jsonl")


class PiSource:
    def default_roots(self) -> list[Path]:
        usual = pi_folder() / "sessions"
        chosen = agent_folder("PI_CODING_AGENT_SESSION_DIR", usual).absolute()
        return list(dict.fromkeys([usual, chosen]))

    def discover(self, root: Path) -> Iterator[Transcript]:
        return find_transcripts(root, _is_session)

    def read(self, transcript: Transcript, cursor: Cursor | None) -> Chunk:
        from hippo_agents.pi.reader import PiReader

        return PiReader(transcript).read(cursor)

    def resume_command(self, session: str) -> list[str]:
        return ["pi", "--session", session.removeprefix(ID_PREFIX)]

    def agent_hooks(self) -> AgentHooks:
        from hippo_agents.pi.hooks import PiHooks

        return PiHooks(pi_folder())


def pi_folder() -> Path:
    return agent_folder("PI_CODING_AGENT_DIR", "~/.pi/agent")


def _is_session(file: os.DirEntry[str]) -> bool:
    # OpenClaw gives its forks such names too.
    return bool(_SESSION.fullmatch(file.name)) and not Path(file).match("agents/*/sessions/*")
