"""Turns the model's raw tool calls and their output into entries."""

import json
import re
import shlex
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import msgspec

from hippo_agent_kit.calls import absolute_paths, describe_call, reply_entry
from hippo_agent_kit.json_values import as_object, parse_json, text_at
from hippo_agents.codex import questions
from hippo_agents.codex.line import Line
from hippo_agents.codex.records import Payload, text_of, texts_of
from hippo_agents.codex.thread import Thread, mark_of
from hippo_core.sources import Entry
from hippo_core.touches import patched_files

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
_COMMAND_HEADER = re.compile(r"\nChunk ID: \w+\nWall time: .{0,300}?^Output:", re.S | re.M)
_RUNNING = re.compile(r"^Process running with session ID (\d+)", re.MULTILINE)
_CHANGE_OF_FOLDER = re.compile(r"""cd +(?:'([^']+)'|"([^"$]+)"|([^\s;&$~]+)) *&&""")
_POLL = "poll"
"""The id of each call whose result belongs to an earlier command."""
_BAD_EXIT = re.compile(r"^(?:Exit code:|Process exited with code) -?[1-9]", re.MULTILINE)
_SCRIPT_BAD_EXIT = re.compile(r'\{"chunk_id":[^{]{0,100}"exit_code":-?[1-9]')
_FAILURE = re.compile(
    r"Script failed|[\w .]{0,40}?\bfailed(?::| in sandbox| to parse| for )"
    r"|execution error|unsupported call|err: |tool call error"
)
_REFUSAL = re.compile(r"aborted\b|(?:\w+ ){0,2}rejected by user|Wall time: .*\naborted by user")


_decode = msgspec.json.Decoder().decode
_Value = TypeVar("_Value")


class _Outcome(NamedTuple):
    text: str
    """Without Codex's wrapping."""
    failed: bool
    process: str | None = None
    """Codex's number for the command, if it is still running."""


def shell_line(command: Any) -> str:
    match command:
        case str():
            return command
        case [_, "-lc" | "-c" | "-Command", str(script)] | ["apply_patch", str(script)]:
            return script
        case list():
            return shlex.join(map(str, command))
    return ""


def edited_by(command: str, folder: str | None) -> tuple[str, ...]:
    """The files of a patch, also of one that a shell command hands to `apply_patch`."""
    if "*** Begin Patch" not in command:
        return ()
    if moved := _CHANGE_OF_FOLDER.match(command):
        folder = next(iter(absolute_paths([moved[moved.lastindex or 0]], folder)), None)
    return absolute_paths(patched_files(command), folder)


def call_entries(call: Payload, thread: Thread, line: Line) -> list[Entry]:
    tool, call_id = _tool_of(call), call.call_id or call.id or line.key
    if tool == "exec" and "create_goal(" in text_of(call.input):
        thread.goal_call = call_id
    if thread.has_items and (tool in _DESCRIBED_BY_ITEMS or tool.startswith("mcp__")):
        _remember(thread.open_calls, call_id, tool)
        return []
    arguments, folder = _arguments(call), line.cwd
    if (workdir := arguments.get("workdir")) and workdir != folder:
        folder = next(iter(absolute_paths([workdir], folder)), folder)
    if tool in _SHELLS:
        steps = [text := shell_line(arguments.get("cmd") or arguments.get("command"))]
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
        _await_result(tool, call_id, arguments, thread)
    reads: tuple[str, ...] = ()
    edits: tuple[str, ...] = ()
    for step in steps:
        if found := _READ.match(step):
            reads += absolute_paths([found[found.lastindex or 0]], folder)
        edits += edited_by(step, folder)
    if edits:
        _remember(thread.patches, call_id, tool)
    key, ts, id = line.key, line.ts, _POLL if call_id in thread.polls else call_id
    return [Entry(key, "tool_use", "agent", text, ts, tool, id, False, reads, edits, folder)]


def _tool_of(call: Payload) -> str:
    tool = call.name or (call.type or "").removesuffix("_call")
    if call.namespace and call.namespace.startswith("mcp__"):
        return f"{call.namespace.rstrip('_')}__{tool.lstrip('_')}"
    return tool


def _await_result(tool: str, call_id: str, arguments: dict[str, Any], thread: Thread) -> None:
    """Note what is needed to understand the call's result, or the events that it causes."""
    if tool == "write_stdin":
        process = str(arguments.get("session_id"))
        # A line that the agent types into a running shell may be a command of its own.
        if process in thread.processes and len(text_at(arguments, "chars").split()) < 2:
            _remember(thread.polls, call_id, process)
    elif tool == questions.TOOL:
        _remember(thread.questions, call_id, questions.secret_questions(arguments))
    elif tool == "create_goal":
        thread.agents_goal = mark_of(text_at(arguments, "objective"))


def output_entries(result: Payload, thread: Thread, line: Line) -> list[Entry]:
    call_id = result.call_id or ""
    thread.patches.pop(call_id, None)
    if call_id == thread.goal_call:
        thread.goal_call = None
    tool = thread.open_calls.pop(call_id, None)
    if tool is not None:
        return _left_out_by_items(tool, result.output, line)
    text, failed, running = _outcome(result.output)
    polled, secret = thread.polls.pop(call_id, None), thread.questions.pop(call_id, None)
    if _REFUSAL.match(text):
        return [line.entry("tool_result", "system", text)]
    if secret is not None:
        text, words = questions.answered(text, secret)
        told = line.entry("tool_result", "tool", text, call_id=call_id, failed=failed)
        return [told, reply_entry(line.key, questions.TOOL, words, line.ts)] if words else [told]
    if polled:
        tool, call_id = "write_stdin", thread.processes.pop(polled, call_id)
    if running:
        _remember(thread.processes, running, call_id)
    key, ts, cwd = line
    return [
        Entry(
            key,
            "tool_result",
            "tool",
            text,
            ts,
            tool,
            call_id,
            failed,
            cwd=cwd,
            partial=bool(running),
        )
    ]


def _left_out_by_items(tool: str, output: Any, line: Line) -> list[Entry]:
    """A call that never ran, such as a patch that does not apply, leaves no item."""
    if tool in ("", "write_stdin"):
        return []
    if tool in _SCRIPTS:
        # Items describe all that a script did, except the step that stopped it.
        text = "\n".join(part for part in texts_of(output) if part.startswith("Script error:"))
        failed = bool(text)
    else:
        text, failed, _ = _outcome(output)
    return [line.entry("tool_result", "tool", text, tool_name=tool, failed=True)] if failed else []


def _remember(calls: dict[str, _Value], id: str, value: _Value) -> None:
    calls[id] = value
    if len(calls) > _MAX_OPEN_CALLS:
        del calls[next(iter(calls))]


def _arguments(call: Payload) -> dict[str, Any]:
    arguments = call.arguments or call.action
    if isinstance(arguments, str):
        try:
            arguments = _decode(arguments)
        except (ValueError, RecursionError):
            # Only the slower decoder takes half a character.
            arguments = parse_json(arguments) or arguments
    return arguments if isinstance(arguments, dict) else {"input": call.input or arguments}


def _script_steps(script: str) -> list[str]:
    """The commands and patches that a script spells out."""
    steps = []
    for literal in _SCRIPT_ARGUMENT.findall(script):
        with suppress(ValueError):
            steps.append(json.loads(literal, strict=False))
    return steps


def _outcome(output: Any) -> _Outcome:
    text = text_of(output)
    if header := _HEADER.match(text):
        return _ended(text[header.end() :] or text, header[0])
    # This header stays in the text, since a stored turn is known by how it begins.
    if text.startswith("Command: ") and (header := _COMMAND_HEADER.search(text)):
        return _ended(text, header[0])
    if text.startswith('{"output":'):
        match parse_json(text):
            case {"output": str(printed), "metadata": {"exit_code": code}}:
                return _Outcome(printed or f"Exit code {code}", bool(code))
    if text.startswith("Script completed"):
        printed = "\n".join(filter(None, map(_printed, texts_of(output))))
        return _Outcome(printed, bool(_SCRIPT_BAD_EXIT.search(text)))
    unsuccessful = as_object(output).get("success") is False
    return _Outcome(text, unsuccessful or bool(_FAILURE.match(text)))


def _ended(text: str, header: str) -> _Outcome:
    if "Process exited with code 0" in header:
        return _Outcome(text, False)
    running = _RUNNING.search(header)
    return _Outcome(text, bool(_BAD_EXIT.search(header)), running[1] if running else None)


def _printed(part: str) -> str:
    """A script may hand on a command's whole result, in which the output is escaped."""
    return (part.startswith('{"chunk_id":') and text_at(parse_json(part), "output")) or part
