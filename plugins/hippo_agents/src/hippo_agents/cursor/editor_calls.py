"""Turns the editor's record of a call into entries: the call, its result, a person's answer."""

from datetime import datetime
from typing import Any

from hippo_agent_kit.calls import describe_call, refusal_entry, reply_entry, result_entry
from hippo_agent_kit.json_values import as_object, parse_json, text_at
from hippo_agents.cursor.editor_edits import Snapshots, with_changes
from hippo_agents.cursor.harness import NO_FAILURE, TOOLS, called
from hippo_agents.cursor.prompts import QUESTION_TOOLS, answers_in_json, in_words
from hippo_agents.cursor.records import ToolCall
from hippo_core.shell import is_shell
from hippo_core.sources import Entry


def arguments_of(call: ToolCall) -> Any:
    """As the model gave them, where that was kept."""
    given, parsed = _parsed(call.raw_args), as_object(_parsed(call.params))
    if given and (isinstance(given, dict) or call.name in TOOLS.patching):
        return given
    if is_shell(call.name) and "command" in parsed:
        # The rest is the command's syntax tree and the sandbox's policy.
        return {"command": parsed["command"], "cwd": parsed.get("cwd") or None}
    return parsed or given


def call_entries(
    key: str, call: ToolCall, ts: datetime | None, cwd: str | None, snapshot: Snapshots
) -> list[Entry]:
    """Nothing for a call that has not ended, whose arguments may still be arriving."""
    result = _parsed(call.result)
    outcome = as_object(result)
    refused = call.status == "cancelled" or call.user_decision == "rejected"
    if not call.name or not (refused or call.status in ("completed", "error")):
        return []
    tool, arguments = called(call.name, arguments_of(call))
    entries = [
        with_changes(TOOLS.entry(key, tool, key, arguments, ts, cwd), arguments, outcome, snapshot)
    ]
    text = "\n".join(filter(None, (_text_of(result), _text_of(_parsed(call.error)))))
    if refused or outcome.get("rejected"):
        return [*entries, refusal_entry(f"{key}:result", text or "Cancelled", ts)]
    code = outcome.get("exitCodeV2") or outcome.get("exitCode")
    failed = code not in NO_FAILURE if code else call.status == "error"
    entries.append(result_entry(f"{key}:result", key, text, ts, failed))
    if tool in QUESTION_TOOLS and (words := in_words(answers_in_json(result), arguments)):
        entries.append(reply_entry(key, tool, words, ts))
    return entries


def _parsed(value: Any) -> Any:
    inner = parse_json(value) if isinstance(value, str) else None
    return inner if isinstance(inner, dict) else value


def _text_of(result: Any) -> str:
    if not isinstance(result, dict):
        return "" if result is None else str(result)
    names = ("output", "contents", "modelVisibleErrorMessage", "clientVisibleErrorMessage")
    texts = (text_at(result, name) for name in names)
    return next(filter(None, texts), "") or describe_call("", result)
