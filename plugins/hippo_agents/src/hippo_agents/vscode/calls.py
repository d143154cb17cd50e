"""A tool call and its result, from what the model was sent and what the chat showed."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from attrs import evolve

from hippo_agent_kit.calls import FileTools, refusal_entry, reply_entry, result_entry
from hippo_agent_kit.json_values import as_object, list_at, parse_json, text_at
from hippo_agent_kit.patches import Change, sketched, with_patch
from hippo_agent_kit.workspaces import path_of
from hippo_agents.vscode.harness import has_failed, is_refusal, tool_name
from hippo_agents.vscode.state import objects_at
from hippo_core.sources import Entry

TOOLS = FileTools(
    path_arguments=("filePath",),
    reading={"read_file", "copilot_readFile"},
    editing={
        *("create_file", "edit", "edit_notebook_file"),
        *("insert_edit_into_file", "replace_string_in_file"),
    },
    patching={"apply_patch"},
)
_THINKING = ("think", "copilot_think")
_QUESTIONS = ("vscode_askQuestions", "ask_questions")
_NOBODY_THERE = "The user is not available to respond"
_HOOK_CONTEXT = ("\n<PreToolUse-context>", "\n<PostToolUse-context>")
_SAVED_RESULT = re.compile(r"__vscode-\d+[/\\]content\.(?:txt|json)$")
_DENIED, _SKIPPED = 0, 5


class Call(NamedTuple):
    name: str
    arguments: Any
    result: Any
    """What the model was given, or None."""
    shown: dict[str, Any]
    """The response's part for it, if there is one."""


def shown_call(part: dict[str, Any]) -> Call:
    """For a call that only the response records. That has few of its arguments."""
    name, message = text_at(part, "toolId"), as_object(part.get("invocationMessage"))
    arguments = as_object(parse_json(text_at(part.get("resultDetails"), "input")))
    if name in TOOLS.reading and (linked := [*as_object(message.get("uris")).values()]):
        arguments = {"filePath": path_of(text_at(linked[0], "path"))}
    described = text_at(message, "value") or text_at(part, "invocationMessage")
    return Call(name, arguments or ({} if _command(part) else described), None, part)


def call_entries(call: Call, key: str, ts: datetime | None, cwd: str | None) -> Iterator[Entry]:
    if call.name in _THINKING:
        return
    name, arguments = tool_name(call.name), call.arguments
    terminal = as_object(call.shown.get("toolSpecificData"))
    cwd = path_of(text_at(terminal.get("cwd"), "path")) or cwd
    if command := _command(call.shown):
        arguments = {**as_object(arguments), "command": command}
    asked = TOOLS.entry(key, name, key, arguments, ts, cwd)
    asked = with_patch(asked, _changes(name, arguments), text_at(arguments, "explanation"))
    yield asked
    output, details = _output(call), as_object(call.shown.get("resultDetails"))
    code = as_object(terminal.get("terminalCommandState")).get("exitCode")
    has_run = call.result is not None or _was_allowed(call.shown, code)
    if is_refusal(output) or not has_run:
        if output:
            yield refusal_entry(f"{key}:result", output, ts)
        return
    failed = has_failed(name, output, code) or (not command and details.get("isError") is True)
    result = result_entry(f"{key}:result", key, output, ts, failed, cwd)
    # A large result is saved for the model to read, and may be hippo's own.
    is_repeat = any(map(_SAVED_RESULT.search, asked.reads))
    yield evolve(result, origin="system") if is_repeat else result
    if name in _QUESTIONS and (answers := "\n".join(_answers(output))):
        yield reply_entry(key, name, answers, ts)


def _changes(tool: str, arguments: Any) -> Iterator[Change]:
    """Of the tools whose arguments hippo cannot read as they are."""
    if tool == "multi_replace_string_in_file":
        for each in objects_at(arguments, "replacements"):
            old, new = text_at(each, "oldString"), text_at(each, "newString")
            yield Change(text_at(each, "filePath"), old, new)
    elif tool in TOOLS.editing and (
        code := text_at(arguments, "code") or text_at(arguments, "newCode")
    ):
        yield Change(text_at(arguments, "filePath"), new=sketched(code))


def _command(part: dict[str, Any]) -> str:
    """As it ran, which is after any edit by the person."""
    terminal = as_object(part.get("toolSpecificData"))
    line = terminal.get("commandLine")
    return text_at(line, "userEdited") or text_at(line, "original") or text_at(terminal, "command")


def _was_allowed(part: dict[str, Any], exit_code: object) -> bool:
    """Older versions have a boolean."""
    if (allowed := part.get("isConfirmed")) is None:
        return exit_code is not None
    return allowed is True or as_object(allowed).get("type") not in (None, _DENIED, _SKIPPED)


def _output(call: Call) -> str:
    if call.result is not None:
        texts = (_flattened(part.get("value")) for part in objects_at(call.result, "content"))
        return "\n".join(text for text in texts if text and not text.startswith(_HOOK_CONTEXT))
    terminal = as_object(call.shown.get("toolSpecificData")).get("terminalCommandOutput")
    parts = objects_at(call.shown.get("resultDetails"), "output")
    embedded = (text_at(part, "value") for part in parts if part.get("isText"))
    return text_at(terminal, "text") or "\n".join(embedded)


def _flattened(value: object) -> str:
    """A text, or a tree of the elements that a prompt is rendered from."""
    if isinstance(value, str):
        return value
    texts: list[str] = []
    pending = [as_object(as_object(value).get("node"))]
    while pending:
        node = pending.pop()
        if text := text_at(node, "text"):
            breaks = node.get("lineBreakBefore") and texts and not texts[-1].endswith("\n")
            texts.append(f"\n{text}" if breaks else text)
        pending += reversed(objects_at(node, "children"))
    return "".join(texts)


def _answers(output: str) -> Iterator[str]:
    for answer in as_object(as_object(parse_json(output)).get("answers")).values():
        for words in (*list_at(answer, "selected"), text_at(answer, "freeText")):
            if words and isinstance(words, str) and not words.startswith(_NOBODY_THERE):
                yield words
