"""Lets agents list and resolve conflicts."""

import re

from hippo_core.prompting import json_lines
from hippo_core.tools import Tool, ToolCall, parameters
from hippo_memory.conflicts import Conflict, open_conflicts, open_disputes, resolve, resolve_dispute
from hippo_memory.hookspecs import Disagreement, Ruling
from hippo_memory.store import stores_for

_SHOWN = 20


def _conflicts(call: ToolCall) -> str:
    found: list[Disagreement | Conflict] = [*open_disputes(call.app, call.workspace)]
    found += open_conflicts(stores_for(call.app, call.workspace))
    if call.arguments.get("json"):
        return json_lines(conflict.as_json for conflict in found[:_SHOWN]) or "[]"
    lines = [line for conflict in found[:_SHOWN] for line in conflict.lines]
    if more := found[_SHOWN:]:
        lines.append(f"{len(more):,} more follow once these are resolved.")
    return "\n".join(lines) or "No open conflicts."


def _resolve(call: ToolCall) -> str:
    stores, given = stores_for(call.app, call.workspace), call.arguments
    if isinstance(name := given["conflict_id"], str) and not re.fullmatch(r"[0-9]{1,30}", name):
        ruling = Ruling(name, given["keep"], agent=call.agent)
        return resolve_dispute(call.app, call.workspace, ruling)
    number = int(given["conflict_id"])
    return resolve(stores, number, given["keep"], forget=given.get("forget", False))


CONFLICT_TOOLS = (
    Tool(
        "conflicts",
        "List the contradicting memories and disputed facts that await a ruling.",
        parameters(json={"type": "boolean", "description": "One JSON object a line."}),
        _conflicts,
    ),
    Tool(
        "resolve",
        "Settle a conflict once you have checked which memory is right. The other fades sooner. "
        "On a disputed fact this adds your claim, and a person rules.",
        parameters(
            {
                "conflict_id": {
                    "type": ["integer", "string"],
                    "description": "Its number or name in `conflicts`.",
                },
                "keep": {
                    "type": "string",
                    "description": "The id of the memory, or number of the claim, that is right.",
                },
            },
            forget={"type": "boolean", "description": "Erase the other memory for good."},
        ),
        _resolve,
        reads_only=False,
    ),
)
