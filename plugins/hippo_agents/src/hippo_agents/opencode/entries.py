"""Turns one part of a message into entries, and decides who wrote each."""

import re
from datetime import datetime
from pathlib import Path

from hippo_agent_kit.calls import refusal_entry, reply_entry, result_entry
from hippo_agent_kit.decoding import UnusableRecordError
from hippo_agents.file_tools import TOOLS
from hippo_agents.opencode.commands import Commands
from hippo_agents.opencode.records import Message, Part, State
from hippo_agents.saved import plan_entries, saved_text
from hippo_core.sources import Entry
from hippo_core.storage import Origin

_UNUSED = frozenset(
    {"agent", "compaction", "file", "patch", "reasoning", "retry", "snapshot"}
    | {"step-finish", "step-start"}
)
# `opencode run` quotes each argument that holds a space.
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\n?', re.DOTALL)
_REMINDER = re.compile(r"(?:(?<!\s)\s+)?<system-reminder>.*?(?:</system-reminder>|\Z)", re.DOTALL)
_DECLINED = re.compile(r"(?:Error: )?The user rejected permission [^\n]*?feedback: (.*)", re.DOTALL)
_APPROVED = re.compile(r"The plan at (.*opencode[/\\]plans[/\\][\w.-]+\.md) has been approved")
_NEVER_RAN = (
    "The user rejected permission",
    "The user dismissed this question",
    "The user has specified a rule",
    "Tool execution aborted",
)


def is_unfinished(part: Part) -> bool:
    if part.type == "tool":
        return part.state.status in ("pending", "running")
    return part.type == "text" and part.time is not None and part.time.end is None


def entries_of(
    message: Message,
    part: Part,
    key: str,
    ts: datetime | None,
    cwd: str | None,
    user: Origin,
    commands: Commands,
) -> list[Entry]:
    """`user` is who writes this session's prompts."""
    if part.type == "tool":
        return _tool_entries(part, key, ts, cwd)
    if part.type == "subtask":
        return _command(part.prompt or "", commands.arguments_in(part.prompt or ""), key, ts, user)
    if part.type in _UNUSED:
        return []
    if part.type != "text":
        raise UnusableRecordError
    if not part.text:
        return []
    injected = part.synthetic or part.ignored or message.summary is True
    if message.role == "assistant":
        return [Entry(key, "assistant", "system" if injected else "agent", part.text, ts)]
    if injected or not (typed := _REMINDER.sub("", part.text)):
        plan = _approved_plan(part.text, cwd) if part.synthetic else ""
        return [
            Entry(key, "user", "system", part.text, ts),
            *plan_entries(f"{key}:plan", plan, ts, cwd),
        ]
    if user == "human" and (arguments := commands.arguments_in(typed)) is not None:
        return _command(typed, arguments, key, ts, user)
    return [Entry(key, "user", user, _unquoted(typed), ts)]


def _unquoted(typed: str) -> str:
    quoted = _QUOTED.fullmatch(typed)
    return quoted[1].replace('\\"', '"') if quoted and " " in typed else typed


def _command(
    prompt: str, arguments: str | None, key: str, ts: datetime | None, user: Origin
) -> list[Entry]:
    typed = [Entry(f"{key}:arguments", "user", user, _unquoted(arguments), ts)] if arguments else []
    return [Entry(key, "user", "system", prompt, ts), *typed]


def _approved_plan(notice: str, cwd: str | None) -> str:
    """The notice names the plan's file from the top of the repository."""
    if not (cwd and (approved := _APPROVED.match(notice))):
        return ""
    files = (top / approved[1] for top in (Path(cwd), *Path(cwd).parents))
    return next(filter(None, map(saved_text, files)), "")


def _tool_entries(part: Part, key: str, ts: datetime | None, cwd: str | None) -> list[Entry]:
    state = part.state
    if state.status == "pending":
        return []
    call = TOOLS.entry(key, part.tool, key, state.input, ts, cwd)
    if state.status == "running":
        return [call]
    words = _reply_in(part.tool, state)
    reply = [reply_entry(key, part.tool, words, ts)] if words else []
    return [call, _result(state, key, ts), *reply]


def _reply_in(tool: str, state: State) -> str:
    """A person's reason for declining the call, or their answers to its questions."""
    if declined := _DECLINED.match(state.error or ""):
        return declined[1].strip()
    answers = state.metadata.answers if tool == "question" and state.metadata else None
    lists = (
        (each for each in answers if isinstance(each, list)) if isinstance(answers, list) else ()
    )
    return "\n".join(word for each in lists for word in each if word and isinstance(word, str))


def _result(state: State, call: str, ts: datetime | None) -> Entry:
    key, text = f"{call}:result", state.error or _REMINDER.sub("", state.output or "")
    interrupted = state.metadata and state.metadata.interrupted
    if state.status == "error" and (
        interrupted or text.removeprefix("Error: ").startswith(_NEVER_RAN)
    ):
        return refusal_entry(key, text, ts)
    failed = state.status == "error" or bool(state.metadata and state.metadata.exit != 0)
    return result_entry(key, call, text, ts, failed)
