"""Finds the turns that Gemini CLI writes again, with new ids, when it replaces its history.

It does so after compressing, after cutting long output and on `/chat resume`. The copies come at
once and without a mark, and a change that removes the old turns follows them.
"""

from attrs import define

from hippo_agent_kit.json_values import time_of
from hippo_agents.gemini.harness import SESSION_CONTEXT, SUMMARY_TAKEN
from hippo_agents.gemini.records import Record, text_of

_LONGEST_PAUSE = 2
"""Seconds between two copies. It ends a run whose closing change was never written."""


@define
class Rewriting:
    context: str | None = None
    """The id of the message with which the history opens."""
    last_copy: float | None = None
    """When the run of copies last grew, while one is open."""

    def is_copy(self, message: Record) -> bool:
        """Give it each message, in order."""
        ts = time_of(message.timestamp)
        now = ts.timestamp() if ts else 0
        goes_on = self.last_copy is not None and abs(now - self.last_copy) <= _LONGEST_PAUSE
        self.last_copy = now if self._opens_a_run(message) or goes_on else None
        return self.last_copy is not None

    def end_copies(self) -> None:
        self.last_copy = None

    def _opens_a_run(self, message: Record) -> bool:
        # What a model really said is a string.
        if not isinstance(message.content, list):
            return False
        text = text_of(message.content)
        if message.type == "gemini":
            return text == SUMMARY_TAKEN
        if not text.startswith(SESSION_CONTEXT):
            return False
        earlier, self.context = self.context, message.id
        return earlier not in (None, message.id)
