"""What a person typed, from the agent's own transcript, so that hippo need not store a prompt."""

import os
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hippo_core.app import Hippo
from hippo_core.errors import describe
from hippo_core.sources import AgentHooks, Entry, Transcript

# The plugins need the rest of the hook's five seconds.
_READING_ENDS = time.monotonic() + 3


class Conversation(NamedTuple):
    app: Hippo
    agent: str | None
    hooks: AgentHooks
    payload: Mapping[str, Any]

    def said(self) -> list[str]:
        """Each text in its last place, since agents write again what they keep in a compaction."""
        # A later reading of an entry may show that it was no person's.
        latest = {entry.key: entry for entry in self._entries()}
        texts = (entry.text for entry in reversed(latest.values()) if entry.origin == "human")
        return list(dict.fromkeys(texts))[::-1]

    def first_prompt(self) -> str | None:
        asked = (e.text for e in self._entries() if e.origin == "human" or e.approved_plan)
        return next(asked, None)

    def prompt_before(self, current: str | None) -> str | None:
        """Some agents write a prompt to the transcript before its hook runs."""
        return next((text for text in reversed(self.said()) if text != current), None)

    def _entries(self) -> Iterator[Entry]:
        source, cursor = self.app.source(self.agent), None
        try:
            transcript = self._transcript()
            while transcript:
                chunk = source.read(transcript, cursor)
                yield from (entry for entry in chunk.entries if entry.role == "user")
                if not chunk.more:
                    return
                if time.monotonic() > _READING_ENDS:
                    return self.app.warn(f"there is no time to read all of {transcript.path}")
                cursor = chunk.cursor
        except Exception as error:
            self.app.warn(f"cannot read the session's transcript: {describe(error)}")

    def _transcript(self) -> Transcript | None:
        if find := getattr(self.hooks, "transcript_of", None):
            found: Transcript | None = find(self.payload)
            return found
        path = self.payload.get("transcript_path")
        return (
            Transcript(Path(path), "") if isinstance(path, str) and os.path.isfile(path) else None
        )
