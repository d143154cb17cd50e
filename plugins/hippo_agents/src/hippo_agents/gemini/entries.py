"""Turns a message's text and its finished tool calls into entries."""

import os
import re
from datetime import datetime
from pathlib import Path

from attrs import evolve

from hippo_agent_kit.calls import FileTools, refusal_entry, reply_entry, result_entry
from hippo_agent_kit.json_values import as_object, parse_json, text_at
from hippo_agents.gemini.harness import (
    command_failed,
    is_command,
    steering_in,
    typed_text,
    without_hook_context,
)
from hippo_agents.gemini.records import Record, ToolCall, parts_of, text_of
from hippo_agents.saved import plan_entries, saved_text
from hippo_core.sources import Entry
from hippo_core.storage import Origin

TOOLS = FileTools(
    path_arguments=("file_path", "absolute_path"),
    reading={"read_file"},
    editing={"edit", "replace", "write_file"},
)
_MCP_TITLE = re.compile(r"(\S+) \((.+) MCP Server\)")
_MCP_NAME = re.compile(r"^mcp_([^_]+)_")
_APPROVED = re.compile(r"Plan approved\..*\n\nThe approved .* is stored at: ([^\n\0]+)")
_REJECTED = re.compile(r"Plan rejected\. User feedback: (.*)\n\nThe plan is stored at: ", re.DOTALL)
_WRAPPING = ("<untrusted_context>\n", "\n</untrusted_context>")


def prose_entry(message: Record, key: str, ts: datetime | None, *, delegated: bool) -> Entry | None:
    if message.type == "gemini":
        text = text_of(message.content)
        # An answer is a string. Parts are history that Gemini CLI rebuilt, as after compressing.
        rebuilt = not isinstance(message.content, str) and not message.tokens
        return Entry(key, "assistant", "system" if rebuilt else "agent", text, ts) if text else None
    if message.type != "user":
        return None
    typed = typed_text(text_of(message.display_content or message.content))
    if steering := steering_in(typed):
        return Entry(key, "user", "human", steering, ts)
    if not typed or any(part.function_response for part in parts_of(message.content)):
        return None
    origin: Origin = "system" if is_command(typed) else "agent" if delegated else "human"
    return Entry(key, "user", origin, typed, ts)


def call_entries(
    call: ToolCall, key: str, ts: datetime | None, cwd: str | None, chat: Path
) -> list[Entry]:
    asked = TOOLS.entry(key, call.name, key, call.args, ts, cwd)
    if (name := tool_name(call)) != call.name:
        asked = evolve(asked, tool_name=name)
    output, has_error = _output(call)
    if call.status == "cancelled":
        return [asked, refusal_entry(f"{key}:result", output, ts)]
    failed = has_error or call.status == "error" or command_failed(call.name, output)
    entries = [asked, result_entry(f"{key}:result", key, output, ts, failed)]
    if words := _reply_in(call.name, output):
        entries.append(reply_entry(key, call.name, words, ts))
    if call.name == "exit_plan_mode" and (approved := _APPROVED.match(output)):
        entries += plan_entries(f"{key}:plan", _saved_plan(Path(approved[1]), chat), ts, cwd)
    return entries


def _reply_in(tool: str, output: str) -> str:
    """A person's answers, or their reason for turning down a plan."""
    if tool == "ask_user":
        answers = as_object(as_object(parse_json(output)).get("answers"))
        return "\n".join(filter(None, (text_at(answers, question) for question in answers)))
    rejected = _REJECTED.match(output) if tool == "exit_plan_mode" else None
    return rejected[1] if rejected else ""


def _saved_plan(plan: Path, chat: Path) -> str:
    """Only from the project's own folder among Gemini CLI's files, which holds the chat too."""
    project = os.path.realpath(chat.parent.parent)
    is_own = plan.suffix == ".md" and Path(os.path.realpath(plan)).is_relative_to(project)
    return saved_text(plan) if is_own and chat.parent.name == "chats" else ""


def unwrapped(output: str) -> str:
    return output.removeprefix(_WRAPPING[0]).removesuffix(_WRAPPING[1])


def tool_name(call: ToolCall) -> str:
    """With its server, which older versions name only in the title."""
    if found := _MCP_TITLE.fullmatch(call.display_name or ""):
        return f"mcp__{found[2]}__{found[1]}"
    return _MCP_NAME.sub(r"mcp__\1__", call.name)


def _output(call: ToolCall) -> tuple[str, bool]:
    texts, has_error = [], False
    for part in parts_of(call.result):
        response = part.function_response and part.function_response.response
        has_error |= bool(response and response.error)
        found = (response.error or response.output) if response else part.text
        if text := without_hook_context(str(found or "")):
            texts.append(unwrapped(text))
    return "\n".join(texts), has_error
