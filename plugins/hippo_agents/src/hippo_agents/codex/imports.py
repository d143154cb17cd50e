"""Sessions of other agents that Codex imported as rollouts."""

from contextlib import suppress
from pathlib import Path, PurePath

from hippo_agent_kit.json_values import list_at, parse_json, text_at
from hippo_agents.cursor.harness import ID_PREFIX as CURSOR_PREFIX
from hippo_core.errors import HippoError
from hippo_core.files import read_within

TURN_PREFIX = "external-import-turn"
CLOSING_MARK = "<EXTERNAL SESSION IMPORTED>"

_LEDGER = "external_agent_session_imports.json"


def original_of(rollout: Path, thread: str) -> PurePath | None:
    """The transcript of Claude Code or Cursor that it copies, which may be gone."""
    for above in rollout.parents:
        with suppress(OSError, HippoError):
            records = list_at(parse_json(read_within(above / _LEDGER, 64)), "records")
            originals = (
                PurePath(text_at(record, "source_path"))
                for record in records
                if text_at(record, "imported_thread_id") == thread
            )
            return next(originals, None)
    return None


def session_in(original: PurePath) -> str:
    """The id under which hippo stores it."""
    return (CURSOR_PREFIX if "agent-transcripts" in original.parts else "") + original.stem
