"""Turns the model's raw tool calls and their output into entries."""

import json
import re
import shlex
from contextlib import suppress
from datetime import datetime
from typing import Any

from hippo_agent_kit.calls import absolute_paths, describe_call, patched_files, refusal_entry
from hippo_agent_kit.json_values import as_object, parse_json
from hippo_agents.codex.records import Payload, text_of, texts_of
from hippo_agents.codex.thread import Thread
from hippo_core.sources import Entry

_SHELLS = frozenset({"container.exec", "exec_command", "local_shell", "shell", "shell_command"})
_SCRIPTS = frozenset({"exec", "wait"})
_DESCRIBED_BY_ITEMS = _SHELLS | _SCRIPTS | {"apply_patch", "write_stdin"}
_MAX_OPEN_CALLS = 200
_READ = re.compile(
    r"""(?:cat|nl(?: -ba)?|(?:head|tail)(?: -n ?\+?\d+| -\d+)?|sed -n ['"]?[\d,]+p['"]?)"""
    r""" +(?:([\w./][\w./@+-]*)|'([^']+)'|"([^"$]+)") *(?:$|\||&&|;)"""
)
_SCRIPT_ARGUMENT = re.compile(r"""(?:\bcmd"?: *|apply_patch\()("(?:[^"\\]|\\.)*")""")
_SCRIPT_MCP_TOOL = re.compile(r"\btools\.(mcp__\w+)")
_HEADER = re.compile(r"(?:Chunk ID|Exit code|Wall time): .{0,300}?^Output:\n?", re.S | re.M)
_BAD_EXIT = re.compile(r"^(?:Exit code:|Process exited with code) -?[1-9]", re.MULTILINE)
_SCRIPT_BAD_EXIT = re.compile(r'\{"chunk_id":[^{]{0,100}"exit_code":-?[1-9]')
_FAILURE = re.compile(
    r"Script failed|[\w .]{0,40}?\bfailed(?::| in sandbox| to parse| for )"
    r"|execution error|unsupported call|err: |tool call error"
)
_REFUSAL = re.compile(r"aborted\b|(?:\w+ ){0,2}rejected by user|Wall time: .*\naborted by user")


def shell_line(command: Any) -> str:
    match command:
        case str():
            return command
        case [_, "-lc" | "-c" | "-Command", str(script)] | ["apply_patch", str(script)]:
            return script
        case list():
            return shlex.join(map(str, command))
    return ""


def call_entries(call: Payload, thread: Thread, key: str, ts: datetime | None) -> list[Entry]:
    tool = call.name or (call.type or "").removesuffix("_call")
    if call.namespace and call.namespace.startswith("mcp__"):
        tool = f"{call.namespace.rstrip('_')}__{tool.lstrip('_')}"
    call_id = call.call_id or call.id or key
    if thread.has_items and (tool in _DESCRIBED_BY_ITEMS or tool.startswith("mcp__")):
        thread.open_calls[call_id] = tool
        if len(thread.open_calls) > _MAX_OPEN_CALLS:
            del thread.open_calls[next(iter(thread.open_calls))]
        return []
    arguments = _arguments(call)
    folder = thread.turn_cwd or thread.cwd
    folder = next(iter(absolute_paths([arguments.get("workdir")], folder)), folder)
    if tool in _SHELLS:
        steps = [shell_line(arguments.get("cmd") or arguments.get("command"))]
        text = steps[0]
    elif tool == "apply_patch":
        steps = [text := text_of(arguments.get("input"))]
    elif tool == "exec":
        script = text_of(arguments.get("input"))
        steps = _script_steps(script)
        text = "\n".join(steps) or script
        # Under the server's name, hippo's own answers are recognised.
        tool = min(_SCRIPT_MCP_TOOL.findall(script), key=lambda n: "hippo" not in n, default=tool)
    else:
        steps, text = [], describe_call("", arguments)
    read = [found[found.lastindex or 0] for step in steps if (found := _READ.match(step))]
    patched = [path for step in steps if "*** Begin Patch" in step for path in patched_files(step)]
    reads, edits = absolute_paths(read, folder), absolute_paths(patched, folder)
    return [Entry(key, "tool_use", "agent", text, ts, tool, call_id, False, reads, edits, folder)]


def output_entries(result: Payload, thread: Thread, key: str, ts: datetime | None) -> list[Entry]:
    call_id = result.call_id or ""
    tool = thread.open_calls.pop(call_id, None)
    if tool == "":
        return []
    text, failed = _outcome(result.output)
    if tool in _SCRIPTS:
        # Items describe all that a script did, except the step that stopped it.
        errors = [part for part in texts_of(result.output) if part.startswith("Script error:")]
        text, failed = "\n".join(errors), bool(errors)
    if tool:
        # A call that never ran, such as a patch that does not apply, leaves no item.
        unseen = failed and tool != "write_stdin"
        return [Entry(key, "tool_result", "tool", text, ts, tool, failed=True)] if unseen else []
    if _REFUSAL.match(text):
        return [refusal_entry(key, text, ts)]
    return [Entry(key, "tool_result", "tool", text, ts, call_id=call_id, failed=failed)]


def _arguments(call: Payload) -> dict[str, Any]:
    arguments = call.arguments or call.action
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    return arguments if isinstance(arguments, dict) else {"input": call.input or arguments}


def _script_steps(script: str) -> list[str]:
    """The commands and patches that a script spells out."""
    steps = []
    for literal in _SCRIPT_ARGUMENT.findall(script):
        with suppress(ValueError):
            steps.append(json.loads(literal, strict=False))
    return steps


def _outcome(output: Any) -> tuple[str, bool]:
    """The output without Codex's wrapping, and whether it tells of a failure."""
    text = text_of(output)
    if text.startswith('{"output":'):
        match parse_json(text):
            case {"output": str(printed), "metadata": {"exit_code": code}}:
                return printed or f"Exit code {code}", bool(code)
    if header := _HEADER.match(text):
        return text[header.end() :] or text, bool(_BAD_EXIT.search(header[0]))
    if text.startswith("Script completed"):
        return text, bool(_SCRIPT_BAD_EXIT.search(text))
    unsuccessful = as_object(output).get("success") is False
    return text, unsuccessful or bool(_FAILURE.match(text))
