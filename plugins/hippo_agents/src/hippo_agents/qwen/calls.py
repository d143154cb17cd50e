"""Turns Qwen Code's tool calls and their results into entries."""

from datetime import datetime

from hippo_agent_kit.calls import (
    FileTools,
    absolute_paths,
    refusal_entry,
    reply_entry,
    result_entry,
)
from hippo_agent_kit.json_values import as_object, list_at, text_at
from hippo_agents.appended import without_appended
from hippo_agents.qwen.harness import SHELL, command_result
from hippo_agents.qwen.records import Call, Outcome, Response
from hippo_agents.saved import plan_entries
from hippo_core.sources import Entry

TOOLS = FileTools(
    path_arguments=("file_path", "absolute_path", "notebook_path"),
    reading={"read_file"},
    editing={"edit", "replace", "write_file", "notebook_edit"},
)


def call_entry(call: Call, key: str, ts: datetime | None, cwd: str | None) -> Entry:
    name, arguments = call.name, call.args
    # MCP tools, hippo's among them, are called through this one.
    if name == "tool_call" and (inner := text_at(arguments, "name")):
        name, arguments = inner, arguments.get("arguments")
    if name == SHELL:
        cwd = next(iter(absolute_paths([text_at(arguments, "directory")], cwd)), cwd)
    return TOOLS.entry(key, name, call.id, arguments, ts, cwd)


def result_entries(
    result: Response, outcome: Outcome, key: str, ts: datetime | None, cwd: str | None
) -> list[Entry]:
    error = text_at(result.response, "error")
    text = without_appended(error or text_at(result.response, "output"))
    # A sub-agent's results have no status.
    was_stopped = outcome.status == "cancelled" or error.startswith("[Operation Cancelled]")
    if was_stopped or outcome.error_type == "execution_denied":
        return [refusal_entry(key, text, ts)]
    shown, failed = as_object(outcome.result_display), False
    if result.name == SHELL:
        text, failed = command_result(text)
    failed = failed or bool(error or shown.get("exitCode")) or outcome.status == "error"
    entries = [result_entry(key, result.id, text, ts, failed)]
    if result.name == "ask_user_question" and (answers := list_at(shown, "answers")):
        words = "\n".join(filter(None, (text_at(answer, "answer") for answer in answers)))
        entries += [reply_entry(key, result.name, words, ts)] if words else []
    # A team's leader, which is an agent, approves plans too.
    if result.name == "exit_plan_mode" and text_at(shown, "message").startswith("User approved"):
        entries += plan_entries(f"{key}:plan", text_at(shown, "plan"), ts, cwd)
    return entries
