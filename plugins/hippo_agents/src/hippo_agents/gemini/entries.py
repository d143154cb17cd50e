"""Turns a message's text and its finished tool calls into entries."""

import re
from datetime import datetime

from hippo_agent_kit.call_text import absolute_paths, describe_call
from hippo_agents.gemini.harness import command_failed, typed_text, without_hook_context
from hippo_agents.gemini.records import Record, ToolCall, parts_of, text_of
from hippo_core.sources import Entry

_SUBJECTS = ("command", "file_path", "absolute_path")
_EDITING_TOOLS = frozenset({"edit", "replace", "write_file"})
_MCP_TITLE = re.compile(r"(\S+) \((.+) MCP Server\)")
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
    others = dict(call.args or {})
    name = next((name for name in _SUBJECTS if isinstance(others.get(name), str)), None)
    subject = others.pop(name) if name else ""
    paths = absolute_paths([subject], cwd) if name != "command" else ()
    asked = Entry(
        key,
        "tool_use",
        "agent",
        describe_call(subject, others),
        ts,
        tool_name=_tool_name(call),
        call_id=key,
        reads=paths if call.name == "read_file" else (),
        edits=paths if call.name in _EDITING_TOOLS else (),
    )
    output, has_error = _output(call)
    if call.status == "cancelled":
        # The tool neither failed nor ran, so this answers no call and the call's files never count.
        return [asked, Entry(f"{key}:result", "tool_result", "system", output, ts)]
    failed = has_error or call.status == "error" or command_failed(call.name, output)
    result = Entry(f"{key}:result", "tool_result", "tool", output, ts, call_id=key, failed=failed)
    return [asked, result]


def unwrapped(output: str) -> str:
    return output.removeprefix(_WRAPPING[0]).removesuffix(_WRAPPING[1])


def _tool_name(call: ToolCall) -> str:
    """With its server, which older versions name only in the title."""
    if found := _MCP_TITLE.fullmatch(call.display_name or ""):
        return f"mcp__{found[2]}__{found[1]}"
    return re.sub(r"^mcp_([^_]+)_", r"mcp__\1__", call.name)


def _output(call: ToolCall) -> tuple[str, bool]:
    texts, has_error = [], False
    for part in parts_of(call.result):
        response = part.function_response and part.function_response.response
        has_error |= bool(response and response.error)
        found = (response.error or response.output) if response else part.text
        if text := without_hook_context(str(found or "")):
            texts.append(unwrapped(text))
    return "\n".join(texts), has_error
