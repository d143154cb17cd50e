"""Turns `item_completed` items, the newer rollouts' account of what happened, into entries."""

from datetime import datetime
from urllib.parse import unquote, urlsplit

from hippo_agent_kit.calls import absolute_paths, describe_call, refusal_entry
from hippo_agent_kit.decoding import UnusableRecordError
from hippo_agent_kit.json_values import as_object
from hippo_agents.codex.calls import shell_line
from hippo_agents.codex.harness import typed_text
from hippo_agents.codex.records import Item, text_of, texts_of
from hippo_agents.codex.thread import Thread
from hippo_core.sources import Entry
from hippo_core.storage import Origin

# Thinking, and what other lines describe better.
_PASSED_OVER = frozenset(
    {
        "CollabAgentToolCall",
        "ContextCompaction",
        "DynamicToolCall",
        "EnteredReviewMode",
        "ExitedReviewMode",
        "Extension",
        "HookPrompt",
        "ImageGeneration",
        "ImageView",
        "Reasoning",
        "SubAgentActivity",
        "WebSearch",
    }
)


def item_entries(item: Item, thread: Thread, key: str, ts: datetime | None) -> list[Entry]:
    if item.type == "UserMessage":
        return prompt_entries(texts_of(item.content), thread, key, ts)
    if item.type in ("AgentMessage", "Plan"):
        return [Entry(key, "assistant", "agent", item.text or text_of(item.content), ts)]
    if item.type in _PASSED_OVER:
        return []
    if item.id in thread.open_calls:
        thread.open_calls[item.id] = ""
    reads: tuple[str, ...] = ()
    edits: tuple[str, ...] = ()
    folder = _folder(item.cwd) or thread.turn_cwd or thread.cwd
    if item.type == "CommandExecution":
        tool, text, output = "exec_command", shell_line(item.command), item.aggregated_output or ""
        read = (parsed.path for parsed in item.parsed_cmd or () if parsed.type == "read")
        reads = absolute_paths(read, folder)
    elif item.type == "FileChange":
        changes = item.changes or {}
        tool, output = "apply_patch", (item.stdout or "") + (item.stderr or "")
        text = "\n".join(f"{p}\n{c.unified_diff or c.content or ''}" for p, c in changes.items())
        edits = absolute_paths([*changes, *(c.move_path for c in changes.values())], folder)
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
    call = Entry(key, "tool_use", asker, text, ts, tool, key, reads=reads, edits=edits, cwd=folder)
    if item.status == "declined":
        return [call, refusal_entry(f"{key}:result", output or "Declined.", ts)]
    failed = has_failed(item)
    if not output:
        output = f"Exit code {item.exit_code}" if item.exit_code else item.status or "completed"
    return [call, Entry(f"{key}:result", "tool_result", answerer, output, ts, tool, key, failed)]


def prompt_entries(texts: list[str], thread: Thread, key: str, ts: datetime | None) -> list[Entry]:
    typed = "\n".join(filter(None, map(typed_text, texts)))
    origin: Origin = "agent" if thread.delegated else "human"
    return [Entry(key, "user", origin, typed, ts)] if typed.strip() else []


def has_failed(item: Item) -> bool:
    if item.status == "declined":
        return False
    refused = as_object(item.result).get("isError")
    return bool(item.status == "failed" or item.exit_code or item.error or refused)


def _folder(cwd: str | None) -> str | None:
    return unquote(urlsplit(cwd).path) if cwd and cwd.startswith("file://") else cwd
