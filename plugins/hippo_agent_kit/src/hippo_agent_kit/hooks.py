"""Reads what an agent tells its hooks. `hook_settings` adds installing them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import evolve

from hippo_agent_kit.json_values import text_at
from hippo_core.payloads import in_usual_names
from hippo_core.sources import HookCall, HookEvent, Loads, ToolFailure
from hippo_core.touches import files_touched


class Hooks(ABC):
    """`AgentHooks.parse`, for payloads with `session_id`, `cwd` and perhaps `prompt`.

    Other agents' names for those are understood: see `hippo_core.payloads`.

    The agent waits for this, so import a transcript's parser only inside `failure_in`.
    """

    events: Mapping[HookEvent, str]
    """The agent's name for each event that it has."""
    touch_events: tuple[HookEvent, ...] = ()
    """Those of `events` whose payloads have the `tool_name` and `tool_input` of a file's touch."""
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

    def plan_in(self, payload: Mapping[str, Any]) -> str | None:
        """The accepted plan that a prompt stands for, if any."""
        return None

    def parse(self, event: HookEvent, payload: Mapping[str, Any]) -> HookCall | None:
        payload = in_usual_names(payload)
        id, is_touch = text_at(payload, "session_id"), event == "file-touch"
        if not id or not (self.touch_events if is_touch else event in self.events):
            return None
        session, parent = self.id_prefix + id, None
        if self.sub_agent_prefix and (sub_agent := text_at(payload, "agent_id")):
            session, parent = self.sub_agent_prefix + sub_agent, session
        cwd = Path(text_at(payload, "cwd")).absolute()
        call = HookCall(session, cwd, None, self.needs_opening, loads=self.loads, parent=parent)
        if is_touch:
            files = tuple(map(Path, files_touched(payload)))
            return evolve(call, files=files, needs_opening=False) if files else None
        if event == "tool-failure":
            failure = self.failure_in(payload)
            return evolve(call, failure=failure) if failure else None
        if event == "prompt" and not parent:
            prompt, plan = self.typed_text(text_at(payload, "prompt")), self.plan_in(payload)
            return evolve(call, prompt=prompt or None, plan=plan or None)
        source = text_at(payload, "source")
        return evolve(call, resumed=source == "resume", compacted=source == "compact")
