"""What a sub-agent did to the repository, where only its parent's `progress` records tell."""

import re
from functools import cached_property
from pathlib import Path

from hippo_agent_kit.decoding import UnusableRecordError
from hippo_agent_kit.json_values import text_at
from hippo_claude.entries import Calls, blocks_of
from hippo_claude.file_tools import TOOLS
from hippo_claude.records import DECODER, Block, Message, Record
from hippo_claude.saved_results import session_folder

_RESULT = re.compile(rb'\{\s*"type":\s*"user"')
_WORKING_TOOLS = frozenset({*TOOLS.editing, "Bash", "PowerShell"})
_PUBLISHES = re.compile(r"\bgit\b[^\n]{0,200}\b(?:commit|push)\b|\bpr create\b")


class Delegated:
    def __init__(self, transcript: Path) -> None:
        self.transcript = transcript

    def work_in(self, progress: Record, calls: Calls) -> Record | None:
        """The sub-agent's record with only its edits, commits and pushes, or their results."""
        data = progress.data
        if not (data and data.agent_id and data.message) or self._has_transcript(data.agent_id):
            return None
        # Most of the bytes are the results of reading and searching.
        if _RESULT.match(data.message) and _WORKING_TOOLS.isdisjoint(calls.tools.values()):
            return None
        try:
            record = DECODER.decode(bytes(data.message))
        except UnusableRecordError:
            return None
        if not (work := [block for block in blocks_of(record) if _is_work(block, calls)]):
            return None
        return Record(
            type=record.type,
            timestamp=progress.timestamp,
            cwd=progress.cwd,
            git_branch=progress.git_branch,
            message=Message(content=work),
            is_sidechain=True,
        )

    def _has_transcript(self, agent: str) -> bool:
        return f"agent-{agent}.jsonl" in self._transcripts

    @cached_property
    def _transcripts(self) -> set[str]:
        below = (session_folder(self.transcript) / "subagents").rglob("agent-*.jsonl")
        return {file.name for file in (*below, *self.transcript.parent.glob("agent-*.jsonl"))}


def _is_work(block: Block, calls: Calls) -> bool:
    if block.type == "tool_result":
        return block.tool_use_id in calls.tools
    if block.name not in _WORKING_TOOLS:
        return False
    return block.name in TOOLS.editing or bool(_PUBLISHES.search(text_at(block.input, "command")))
