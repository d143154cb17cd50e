"""Turns `item_completed` items, the newer rollouts' account of what happened, into entries."""

from collections.abc import Mapping

from hippo_agent_kit.calls import absolute_paths, describe_call
from hippo_agent_kit.decoding import UnusableRecordError
from hippo_agent_kit.folders import local_path
from hippo_agent_kit.json_values import as_object
from hippo_agents.codex.calls import edited_by, shell_line
from hippo_agents.codex.line import Line
from hippo_agents.codex.records import Change, Item, text_of
from hippo_agents.codex.thread import Thread
from hippo_core.sources import Entry
from hippo_core.storage import Origin

_ACTIONS = {"add": "A", "delete": "D"}
# Thinking, and what other lines describe better.
_PASSED_OVER = frozenset(
    {
        "CollabAgentToolCall",
        "ContextCompaction",
        "DynamicToolCall",
        "Extension",
        "FunctionCallOutput",
        "HookPrompt",
        "ImageGeneration",
        "ImageView",
        "Reasoning",
        "Sleep",
        "SubAgentActivity",
        "WebSearch",
    }
)


def item_entries(item: Item, thread: Thread, line: Line) -> list[Entry]:
    """For what the agent said or did."""
    if item.type in ("AgentMessage", "Plan"):
        return [line.entry("assistant", "agent", item.text or text_of(item.content))]
    if item.type in _PASSED_OVER:
        return []
    if item.id in thread.open_calls:
        thread.open_calls[item.id] = ""
    reads: tuple[str, ...] = ()
    edits: tuple[str, ...] = ()
    folder = _folder(item.cwd) or line.cwd
    if item.type == "CommandExecution":
        tool, text, output = "exec_command", shell_line(item.command), item.aggregated_output or ""
        read = (parsed.path for parsed in item.parsed_cmd or () if parsed.type == "read")
        reads, edits = absolute_paths(read, folder), edited_by(text, folder)
    elif item.type == "FileChange":
        tool, output = "apply_patch", (item.stdout or "") + (item.stderr or "")
        text, edits = _described(item.changes or {}, folder)
    elif item.type == "McpToolCall":
        tool = f"mcp__{item.server}__{item.tool}"
        text = describe_call("", as_object(item.arguments))
        error = item.error.get("message") if isinstance(item.error, dict) else item.error
        output = text_of(item.result) or text_of(error)
    else:
        raise UnusableRecordError
    # What a person ran with `!` is no more evidence than it is in Claude Code.
    aside = item.source == "user_shell"
    asker: Origin = "system" if aside else "agent"
    answerer: Origin = "system" if aside else "tool"
    key, ts, result = line.key, line.ts, line.beside("result")
    call = Entry(key, "tool_use", asker, text, ts, tool, key, reads=reads, edits=edits, cwd=folder)
    if item.status == "declined":
        return [call, result.entry("tool_result", "system", output or "Declined.")]
    if not output:
        output = f"Exit code {item.exit_code}" if item.exit_code else item.status or "completed"
    failed = has_failed(item)
    told = result.entry("tool_result", answerer, output, tool_name=tool, call_id=key, failed=failed)
    return [call, told]


def patch_entries(changes: Mapping[str, Change], line: Line) -> list[Entry]:
    """For a patch that applied, and that no call spelt out."""
    text, edits = _described(changes, line.cwd)
    summary = (f"{_ACTIONS.get(change.type, 'M')} {path}" for path, change in changes.items())
    call = {"tool_name": "apply_patch", "call_id": line.key}
    return [
        line.entry("tool_use", "agent", text, edits=edits, **call),
        line.beside("result").entry("tool_result", "tool", "\n".join(summary), **call),
    ]


def _described(changes: Mapping[str, Change], folder: str | None) -> tuple[str, tuple[str, ...]]:
    """A patch's text and its files."""
    text = "\n".join(f"{p}\n{c.unified_diff or c.content or ''}" for p, c in changes.items())
    return text, absolute_paths([*changes, *(c.move_path for c in changes.values())], folder)


def has_failed(item: Item) -> bool:
    if item.status == "declined":
        return False
    refused = as_object(item.result).get("isError")
    return bool(item.status == "failed" or item.exit_code or item.error or refused)


def _folder(cwd: str | None) -> str | None:
    return cwd and local_path(cwd)
