"""Turns the start and the end of a tool call into entries."""

import re
from datetime import datetime
from typing import Any

from attrs import define, evolve, field

from hippo_agent_kit.calls import FileTools, refusal_entry, reply_entry, result_entry
from hippo_agent_kit.json_values import as_object, text_at
from hippo_agents.copilot.harness import (
    POLLS,
    SHELLS,
    command_failed,
    running_shell,
    was_stopped,
    without_hook_context,
)
from hippo_core.sources import Entry

TOOLS = FileTools(
    path_arguments=("path",),
    reading={"view"},
    editing={"create", "edit"},
    patching={"apply_patch"},
    expands_home=True,
)
PLAN_TOOL = "exit_plan_mode"

_MOST_REMEMBERED = 64
_REFUSED = frozenset({"denied", "rejected"})
_REASON = re.compile(r"The user rejected this tool call\. User feedback: (.*)", re.DOTALL)
_REPLIES = {
    "ask_user": re.compile(r"User (?:responded|selected):\s(.*)", re.DOTALL),
    PLAN_TOOL: re.compile(
        r"Plan not approved\. User feedback:\s+(.*)\n\nPlease update the plan", re.DOTALL
    ),
}


@define
class Calls:
    """The calls that wait for a result, which names neither its tool nor its shell."""

    tools: dict[str, str] = field(factory=dict)
    """By the call's id."""
    commands: dict[str, str] = field(factory=dict)
    """For each shell that is still running, the id of the call that started it."""
    polls: dict[str, str] = field(factory=dict)
    """For each call that asks such a shell for more, the shell's id."""

    def start(
        self, key: str, data: dict[str, Any], ts: datetime | None, cwd: str | None
    ) -> list[Entry]:
        id, tool = text_at(data, "toolCallId"), text_at(data, "toolName")
        arguments = data.get("arguments")
        _remember(self.tools, id, tool)
        if tool in POLLS and (shell := text_at(arguments, "shellId")) in self.commands:
            _remember(self.polls, id, shell)
            return []
        return [TOOLS.entry(key, tool, id, arguments, ts, cwd)]

    def end(self, key: str, data: dict[str, Any], ts: datetime | None) -> list[Entry]:
        id, error = text_at(data, "toolCallId"), data.get("error")
        tool, polled = self.tools.pop(id, ""), self.polls.pop(id, "")
        output = output_of(data)
        if text_at(error, "code") in _REFUSED or (error and was_stopped(output)):
            refusal = refusal_entry(key, output, ts)
            return [refusal, *_reply(_REASON, key, tool, output, ts)]
        result = result_entry(key, id, output, ts, data.get("success") is False)
        if data.get("isUserRequested"):
            return [evolve(result, origin="system")]
        if result.failed:
            return [evolve(result, tool_name=tool) if polled else result]
        if tool in SHELLS or tool in POLLS:
            id = self.commands.pop(polled, id)
            if running := running_shell(output):
                _remember(self.commands, running, id)
            exit_code = as_object(data.get("shellExecution")).get("exitCode")
            failed = bool(exit_code) or command_failed(tool, output)
            return [evolve(result, call_id=id, failed=failed, partial=bool(running))]
        return [result, *_reply(_REPLIES.get(tool), key, tool, output, ts)]


def output_of(data: dict[str, Any]) -> str:
    text = text_at(data.get("result"), "content") or text_at(data.get("error"), "message")
    return without_hook_context(text)


def _reply(
    pattern: re.Pattern[str] | None, key: str, tool: str, output: str, ts: datetime | None
) -> list[Entry]:
    found = pattern and pattern.match(output)
    return [reply_entry(key, tool, words, ts)] if found and (words := found[1].strip()) else []


def _remember(known: dict[str, str], key: str, value: str) -> None:
    """An interrupted call never ends."""
    known[key] = value
    if len(known) > _MOST_REMEMBERED:
        del known[next(iter(known))]
