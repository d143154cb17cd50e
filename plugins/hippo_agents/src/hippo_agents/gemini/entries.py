"""Turns a message's text and its finished tool calls into entries."""

import re
from datetime import datetime

from attrs import evolve

from hippo_agent_kit.calls import FileTools, refusal_entry, result_entry
from hippo_agents.gemini.harness import command_failed, typed_text, without_hook_context
from hippo_agents.gemini.records import Record, ToolCall, parts_of, text_of
from hippo_core.sources import Entry

TOOLS = FileTools(
    path_arguments=("file_path", "absolute_path"),
    reading={"read_file"},
    editing={"edit", "replace", "write_file"},
)
_MCP_TITLE = re.compile(r"(\S+) \((.+) MCP Server\)")
_MCP_NAME = re.compile(r"^mcp_([^_]+)_")
_WRAPPING = ("<untrusted_context>\n", "\n</untrusted_context>")


def prose_entry(message: Record, key: str, ts: datetime | None, *, delegated: bool) -> Entry | None:
    if message.type == "gemini":
        text = text_of(message.content)
        # An answer is a string. Parts are history that Gemini CLI rebuilt, as after compressing.
        rebuilt = not isinstance(message.content, str) and not message.tokens
        return Entry(key, "assistant", "system" if rebuilt else "agent", text, ts) if text else None
    if message.type != "user" or any(p.function_response for p in parts_of(message.content)):
        return None
    typed = typed_text(text_of(message.display_content or message.content))
    return Entry(key, "user", "agent" if delegated else "human", typed, ts) if typed else None


def call_entries(call: ToolCall, key: str, ts: datetime | None, cwd: str | None) -> list[Entry]:
    asked = TOOLS.entry(key, call.name, key, call.args, ts, cwd)
    if (name := tool_name(call)) != call.name:
        asked = evolve(asked, tool_name=name)
    output, has_error = _output(call)
    if call.status == "cancelled":
        return [asked, refusal_entry(f"{key}:result", output, ts)]
    failed = has_error or call.status == "error" or command_failed(call.name, output)
    return [asked, result_entry(f"{key}:result", key, output, ts, failed)]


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
