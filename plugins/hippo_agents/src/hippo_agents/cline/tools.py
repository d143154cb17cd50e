"""A session's calls and results. One call may hold several commands or files, each with its own
outcome, so each counts as a call."""

import json
import re
import shlex
from typing import Any, NamedTuple

from hippo_agent_kit.calls import FileTools
from hippo_agent_kit.json_values import as_object, parse_json, text_at
from hippo_agents.cline.records import text_in

TOOLS = FileTools(
    path_arguments=("path", "file_path", "filePath"),
    reading={"read_files"},
    editing={"editor"},
    patching={"apply_patch"},
)
_BATCHES = {
    "run_commands": ("command", ("commands", "cmd")),
    "read_files": ("path", ("files", "paths", "file_paths")),
}
"""For each tool: the name of one item, and the names that models give the list."""
_STOPPED = re.compile(
    r"This tool call was rejected by the user|User denied the tool|The user denied this"
    r"|Tool execution was cancelled|Command failed: Command was aborted|[\w ]+: session_stop$"
    r'|Tool "[^"]*" (?:was denied by user|requires approval)'
    r"|.* -- NOT a tool or system failure",
    re.DOTALL,
)
_FEEDBACK = re.compile(
    r"\s*The user provided the following feedback:\n<feedback>(.*)</feedback>", re.S
)


class Outcome(NamedTuple):
    text: str
    failed: bool = False
    stopped: bool = False
    """A person declined or interrupted the call."""
    reason: str = ""
    """What they typed then."""


def calls_in(tool: str, arguments: Any) -> list[Any]:
    """The arguments of each part of the call."""
    if tool not in _BATCHES:
        return [arguments]
    name, lists = _BATCHES[tool]
    items = next(filter(None, map(as_object(arguments).get, lists)), arguments)
    listed = items if isinstance(items, list) and items else [items]
    return [{name: item} if isinstance(item, str) else _as_one_line(item) for item in listed]


def outcomes_in(output: Any, *, is_error: bool) -> list[Outcome]:
    """One for each part of the call, or one for all of it."""
    if isinstance(output, str) and output.startswith(("{", "[")):
        output = parse_json(output) or output
    listed = output if isinstance(output, list) else [output]
    if listed and all(isinstance(each, dict) and "success" in each for each in listed):
        return [_of_operation(each) for each in listed]
    if isinstance(output, dict) and text_at(output, "error"):
        return [_of_error(output["error"])]
    told = as_object(output)
    text = text_in(told.get("content")) or text_at(told, "text") or text_in(output)
    if not text and output and not any("type" in as_object(each) for each in listed):
        text = json.dumps(output, ensure_ascii=False)
    return [_of_error(text) if is_error or told.get("isError") else Outcome(text)]


def _as_one_line(item: Any) -> Any:
    words = as_object(item).get("args")
    if not (isinstance(words, list) and text_at(item, "command")):
        return item
    return {"command": shlex.join(map(str, [item["command"], *words]))}


def _of_operation(operation: dict[str, Any]) -> Outcome:
    result, error = text_in(operation.get("result")), text_at(operation, "error")
    if operation["success"]:
        return Outcome(result)
    outcome = _of_error(error)
    return outcome._replace(text=result if error in result else f"{outcome.text}\n{result}".strip())


def _of_error(error: str) -> Outcome:
    if not _STOPPED.match(error):
        return Outcome(error, failed=True)
    feedback = _FEEDBACK.search(error)
    return Outcome(_FEEDBACK.sub("", error), False, True, feedback[1].strip() if feedback else "")
