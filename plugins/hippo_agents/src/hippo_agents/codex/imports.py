"""Sessions of other agents that Codex imported as rollouts."""

from contextlib import suppress
from pathlib import Path, PurePath

from hippo_agent_kit.json_values import as_object, parse_json, text_at
from hippo_core.errors import HippoError
from hippo_core.files import read_within

TURN_PREFIX = "external-import-turn"
CLOSING_MARK = "<EXTERNAL SESSION IMPORTED>"

_LEDGER = "external_agent_session_imports.json"


def original_of(rollout: Path, thread: str) -> PurePath | None:
    """The Claude Code transcript that it copies, which may be gone."""
    for above in rollout.parents:
        with suppress(OSError, HippoError):
            records = as_object(parse_json(read_within(above / _LEDGER, 64))).get("records")
            originals = (
                PurePath(text_at(record, "source_path"))
                for record in (records if isinstance(records, list) else ())
                if text_at(record, "imported_thread_id") == thread
            )
            # Codex also imports from Cursor, which hippo does not read.
            return next((path for path in originals if "agent-transcripts" not in path.parts), None)
    return None
