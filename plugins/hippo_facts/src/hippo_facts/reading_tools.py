"""Lets agents read facts."""

from hippo_core.tools import Tool, ToolCall, parameters
from hippo_facts.asking import answer_lines, ask_canon
from hippo_facts.describing import entity_json, entity_lines, look_up
from hippo_facts.vault import require_vault


def _get(call: ToolCall) -> str:
    vault = require_vault(call.require_workspace(), call.app.warn)
    return "\n".join(entity_lines(entity_json(vault, look_up(vault, call.arguments["entity"]))))


def _ask_canon(call: ToolCall) -> str:
    vault = require_vault(call.require_workspace(), call.app.warn)
    return "\n".join(answer_lines(ask_canon(call.app, vault, call.arguments["question"])))


READING_TOOLS = (
    Tool(
        "get",
        "Read the recorded facts about one person, place or thing, with who reported each.",
        parameters({"entity": {"type": "string", "description": "Its slug, title or alias."}}),
        _get,
    ),
    Tool(
        "ask_canon",
        "Find the recorded facts that answer a question. Rely on canon; check a rumor first.",
        parameters({"question": {"type": "string"}}),
        _ask_canon,
    ),
)
