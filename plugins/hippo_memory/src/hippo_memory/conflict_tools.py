"""Lets agents list and resolve conflicts."""

from hippo_core.prompting import json_lines
from hippo_core.tools import Tool, ToolCall, parameters
from hippo_memory.conflicts import open_conflicts, resolve
from hippo_memory.store import stores_for

_SHOWN = 20


def _conflicts(call: ToolCall) -> str:
    found = open_conflicts(stores_for(call.app, call.workspace))
    if call.arguments.get("json"):
        return json_lines(conflict.as_json() for conflict in found[:_SHOWN]) or "[]"
    lines = [line for conflict in found[:_SHOWN] for line in conflict.lines()]
    if more := found[_SHOWN:]:
        lines.append(f"{len(more):,} more follow once these are resolved.")
    return "\n".join(lines) or "No open conflicts."


def _resolve(call: ToolCall) -> str:
    stores, given = stores_for(call.app, call.workspace), call.arguments
    number = int(given["conflict_id"])
    return resolve(stores, number, given["keep"], forget=given.get("forget", False))


CONFLICT_TOOLS = (
    Tool(
        "conflicts",
        "List the pairs of memories that contradict each other and await a ruling.",
        parameters(json={"type": "boolean", "description": "One JSON object a line."}),
        _conflicts,
    ),
    Tool(
        "resolve",
        "Settle a conflict once you have checked which memory is right. The other fades sooner.",
        parameters(
            {
                "conflict_id": {"type": "integer", "description": "Its number in `conflicts`."},
                "keep": {"type": "string", "description": "The id of the memory that is right."},
            },
            forget={"type": "boolean", "description": "Erase the other memory for good."},
        ),
        _resolve,
        reads_only=False,
    ),
)
