"""A task's calls, whether the model made them natively or wrote them as tags in its text."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from attrs import evolve

from hippo_agent_kit.calls import FileTools, absolute_paths
from hippo_agent_kit.json_values import as_object, parse_json, text_at
from hippo_agents.cline.records import Block
from hippo_agents.cline.tasks.edits import restated
from hippo_core.sources import Entry

_TOOLS = FileTools(
    path_arguments=("path", "file_path", "absolutePath"),
    reading={"read_file"},
    editing={
        *("write_to_file", "replace_in_file", "new_rule", "apply_diff", "insert_content"),
        *("search_and_replace", "search_replace", "edit_file", "edit", "write_file"),
    },
    patching={"apply_patch"},
)
SPEECH = {
    "attempt_completion": "result",
    "ask_followup_question": "question",
    "plan_mode_respond": "response",
    "plan_mode_response": "response",
    "act_mode_respond": "response",
}
"""The tools through which the model talks to a person, and the argument that holds its words."""
SUMMARIES = ("summarize_task", "condense")
_TAGGED = (
    *(*_TOOLS.reading, *_TOOLS.editing, *_TOOLS.patching, *SPEECH, *SUMMARIES),
    *("execute_command", "search_files", "list_files", "list_code_definition_names"),
    *("codebase_search", "browser_action", "web_fetch", "web_search", "use_mcp_tool"),
    *("access_mcp_resource", "load_mcp_documentation", "fetch_instructions", "new_task"),
    *("switch_mode", "update_todo_list", "run_slash_command", "use_skill", "use_subagents"),
)
# An interrupt leaves the last tag open.
_ELEMENT = re.compile(rf"<(think|thinking|{'|'.join(sorted(_TAGGED))})>(.*?)(?:</\1>|\Z)", re.S)
_ARGUMENT = re.compile(r"<(\w+)>(.*?)(?:</\1>|\Z)", re.DOTALL)
_PATH = re.compile(r"<path>([^<]*)</path>")


def blocks_in(text: str) -> Iterator[Block]:
    """The prose and the calls in what the model wrote, without its thinking."""
    end = 0
    for element in _ELEMENT.finditer(text):
        yield Block("text", text[end : element.start()])
        if element[1] in _TAGGED:
            arguments = {name: value.strip() for name, value in _ARGUMENT.findall(element[2])}
            yield Block("tool_use", name=element[1], input=arguments)
        end = element.end()
    yield Block("text", text[end:])


def call_entry(
    call: Block, key: str, ts: datetime | None, cwd: str | None, servers: Mapping[str, str]
) -> Entry:
    tool, arguments = call.name or "", as_object(call.input)
    if tool == "use_mcp_tool":
        tool = f"mcp__{text_at(arguments, 'server_name')}__{text_at(arguments, 'tool_name')}"
        given = arguments.get("arguments")
        arguments = as_object(
            parse_json(given) or {"input": given} if isinstance(given, str) else given
        )
    elif tool.startswith("mcp--"):
        tool = tool.replace("--", "__")
    elif "0mcp0" in tool:
        # Cline gave the model a random name for each server.
        alias, _, name = tool.partition("0mcp0")
        tool = f"mcp__{servers.get(name, alias)}__{name}"
    files = absolute_paths(_listed_paths(arguments), cwd)
    if tool in _TOOLS.editing or tool in _TOOLS.patching:
        arguments = restated(tool, arguments)
    elif tool == "execute_command":
        cwd = next(iter(absolute_paths([arguments.get("cwd")], cwd)), cwd)
    entry = _TOOLS.entry(key, tool, key, arguments, ts, cwd)
    if files:
        if tool in _TOOLS.reading:
            return evolve(entry, reads=files)
        if tool in _TOOLS.editing:
            return evolve(entry, edits=files)
    return entry


def _listed_paths(arguments: dict[str, Any]) -> list[str]:
    """Roo Code reads and changes several files in one call."""
    if isinstance(files := arguments.get("files"), list):
        return [text_at(file, "path") for file in files]
    return [path.strip() for path in _PATH.findall(text_at(arguments, "args"))]
