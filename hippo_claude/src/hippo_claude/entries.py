"""Turns one record into entries, and decides who wrote each."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from attrs import define, evolve, field

from hippo_agent_kit.calls import refusal_entry, reply_entry, result_entry
from hippo_agent_kit.json_values import text_at, time_of
from hippo_claude.file_tools import TOOLS
from hippo_claude.harness import (
    accepted_plan,
    cut_from_within,
    is_from_an_agent,
    setting_in,
    typed_text,
    without_reminders,
)
from hippo_claude.records import Block, Record, outcome_of
from hippo_claude.replies import answers_in, asks_the_person, is_refusal, reason_in
from hippo_claude.saved_results import whole_result
from hippo_core.sources import Entry
from hippo_core.storage import Origin

_MOST_OPEN_CALLS = 64


@define
class Calls:
    """The tool of each call that awaits its result, by the call's id."""

    tools: dict[str, str | None] = field(factory=dict)

    def open(self, call: Block) -> None:
        self.tools[call.id or ""] = call.name
        if len(self.tools) > _MOST_OPEN_CALLS:
            del self.tools[next(iter(self.tools))]

    def close(self, result: Block) -> str | None:
        return self.tools.pop(result.tool_use_id or "", None)


def blocks_of(record: Record) -> list[Block]:
    if record.attachment and record.type == "attachment":
        content = record.attachment.prompt
    else:
        content = record.message.content if record.message else None
    return [Block(text=content)] if isinstance(content, str) else content or []


def entries_of(record: Record, key: str, calls: Calls, transcript: Path) -> Iterator[Entry]:
    """The texts, tool calls and results of a `user`, `assistant` or queued record."""
    ts, cwd, branch = time_of(record.timestamp), record.cwd, record.branch
    for index, block in enumerate(blocks_of(record)):
        place = f"{key}:{index}"
        if block.type == "tool_use":
            calls.open(block)
            yield TOOLS.entry(place, block.name, block.id, block.input, ts, cwd, branch)
        elif block.type == "tool_result":
            yield from _result(record, block, calls.close(block), place, ts, transcript)
        elif block.type == "text" and block.text is not None:
            if record.type == "assistant":
                origin = _assistants_origin(record)
                yield Entry(place, "assistant", origin, block.text, ts, cwd=cwd, branch=branch)
            else:
                yield from _prompt(record, block.text, place, ts)


def _placed(entry: Entry, record: Record) -> Entry:
    """For rare entries. It is too slow for all."""
    return evolve(entry, cwd=record.cwd, branch=record.branch)


def _assistants_origin(record: Record) -> Origin:
    is_made_up = record.message and record.message.model == "<synthetic>"
    return "system" if record.is_api_error_message or is_made_up else "agent"


def _prompt(record: Record, text: str, key: str, ts: datetime | None) -> Iterator[Entry]:
    by_keyboard = record.prompt_source == "typed" and not record.plan_content
    if not by_keyboard and (plan := accepted_plan(text, record.plan_content)):
        yield _plan(record, plan.text, key, ts)
        if plan.feedback:
            yield _placed(reply_entry(key, "ExitPlanMode", plan.feedback, ts), record)
        return
    origin: Origin = "system"
    tool = None
    if not _is_marked_as_harness(record):
        if typed := typed_text(text, by_keyboard=by_keyboard):
            origin = "agent" if record.is_sidechain else "human"
            if cut := cut_from_within(text, typed):
                # Under one key, these words would replace those of a turn stored with the wrapper.
                yield Entry(key, "user", "system", cut, ts)
                key += ":typed"
            text, tool = typed, setting_in(typed)
        elif is_from_an_agent(text):
            origin = "agent"
    yield Entry(key, "user", origin, text, ts, tool, cwd=record.cwd, branch=record.branch)


def _plan(record: Record, plan: str, key: str, ts: datetime | None) -> Entry:
    return _placed(Entry(key, "user", "agent", plan, ts, approved_plan=True), record)


def _is_marked_as_harness(record: Record) -> bool:
    queued = record.attachment
    if queued and (queued.is_meta or queued.command_mode not in (None, "prompt")):
        return True
    sender = queued.origin if queued else record.origin
    return bool(
        record.is_meta
        or record.is_compact_summary
        or record.source_tool_use_id
        or record.prompt_source == "system"
        or (sender and sender.kind not in (None, "human"))
    )


def _result(
    record: Record, block: Block, tool: str | None, key: str, ts: datetime | None, transcript: Path
) -> Iterator[Entry]:
    if isinstance(block.content, str):
        text = without_reminders(block.content)
    else:
        text = "\n".join(
            filter(None, (without_reminders(p.text or "") for p in block.content or ()))
        )
    text, failed, reply = whole_result(text, record, transcript), bool(block.is_error), ""
    result = result_entry(key, block.tool_use_id, text, ts, failed, record.cwd, record.branch)
    if failed and is_refusal(record, text):
        result, reply = _placed(refusal_entry(key, text, ts), record), reason_in(text)
    elif not failed and asks_the_person(tool):
        reply = answers_in(record, text)
    elif not failed and tool == "ExitPlanMode" and (plan := _approved(record)):
        yield evolve(result, origin="system")
        result = _plan(record, plan, f"{key}:plan", ts)
    yield result
    if reply:
        yield _placed(reply_entry(key, tool, reply, ts), record)


def _approved(record: Record) -> str:
    """The plan as the person left it. A sub-agent's is approved by no person."""
    outcome = outcome_of(record)
    by_agent = (
        record.is_sidechain or outcome.get("isAgent") or outcome.get("awaitingLeaderApproval")
    )
    return "" if by_agent else text_at(outcome, "plan").strip()
