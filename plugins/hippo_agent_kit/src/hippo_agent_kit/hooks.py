"""Reads what an agent tells its hooks. `hook_settings` adds installing them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hippo_agent_kit.json_values import text_at
from hippo_core.sources import HookCall, HookEvent, Loads, ToolFailure


class Hooks(ABC):
    """`AgentHooks.parse`, for payloads with `session_id`, `cwd` and perhaps `prompt`.

    The agent waits for this, so import a transcript's parser only inside `failure_in`.
    """

    events: Mapping[HookEvent, str]
    """The agent's name for each event that it has."""
    id_prefix = ""
    """What the source puts before the agent's id of a session."""
    sub_agent_prefix: str | None = None
    """The same for the `agent_id` of a sub-agent, if payloads have one."""
    needs_opening = False
    """The agent has no start hook, so its first prompt gets the start block too."""
    loads = Loads()
    """The instruction files that the agent reads by itself."""

    def __init__(self, location: Path) -> None:
        self.location = location

    def typed_text(self, text: str) -> str | None:
        """What a person typed of a prompt, if anything. By default, nothing."""
        return None

    @abstractmethod
    def failure_in(self, payload: Mapping[str, Any]) -> ToolFailure | None:
        """What failed, or None if the call succeeded or a person stopped it."""

    def parse(self, event: HookEvent, payload: Mapping[str, Any]) -> HookCall | None:
        id = text_at(payload, "session_id")
        if not id or event not in self.events:
            return None
        session, prompt, failure = self.id_prefix + id, None, None
        if self.sub_agent_prefix and (sub_agent := text_at(payload, "agent_id")):
            session = self.sub_agent_prefix + sub_agent
        elif event == "prompt":
            prompt = self.typed_text(text_at(payload, "prompt")) or None
        if event == "tool-failure" and not (failure := self.failure_in(payload)):
            return None
        cwd = Path(text_at(payload, "cwd")).absolute()
        return HookCall(session, cwd, prompt, self.needs_opening, failure, loads=self.loads)
