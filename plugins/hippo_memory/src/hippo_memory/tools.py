"""The tools with which an agent keeps, judges and shares memories, and settles conflicts."""

import re

from hippo_core import clock
from hippo_core.prompting import json_lines
from hippo_core.tools import Tool, ToolCall, parameters, unlisted
from hippo_memory import feedback, sharing
from hippo_memory.conflicts import Conflict, open_conflicts, open_disputes, resolve, resolve_dispute
from hippo_memory.describing import health_text
from hippo_memory.hookspecs import Disagreement, Report, Ruling, hippo_sleep_steps
from hippo_memory.places import stores_for
from hippo_memory.remembering import keep_report, reporter, split_tags

_CONFLICTS_SHOWN = 20


def _remember(call: ToolCall) -> str:
    given = call.arguments
    confidence = given.get("confidence", "verified")
    number = None if isinstance(confidence, str) else confidence
    if number is not None:
        confidence = "verified" if number >= 0.9 else "observed" if number >= 0.5 else "inferred"
    report = Report(
        given["text"],
        reporter(call.agent),
        given.get("kind"),
        given.get("about", ()),
        confidence=number,
        secret=given.get("secret", False),
        at=given.get("at"),
    )
    answer, _ = keep_report(
        call.app,
        call.workspace,
        report,
        tags=split_tags(given.get("tag", ""), error=given.get("error", False)),
        pinned=given.get("pin", False),
        confidence=confidence,
        session=call.session,
    )
    return answer


def _outcome(call: ToolCall) -> str:
    given, workspace = call.arguments, call.workspace
    asker = feedback.asker(given.get("session") or call.session, workspace)
    stores = stores_for(call.app, workspace)
    return feedback.report_outcome(stores, asker, good=given["good"], id=given.get("id"))


def _status(call: ToolCall) -> str:
    stores = stores_for(call.app, call.workspace)
    return "\n".join(health_text(store, clock.now()) for store in stores)


def _share(call: ToolCall) -> str:
    given, workspace = call.arguments, call.require_workspace()
    if given["id"] == "auto":
        return sharing.share_portable(call.app, workspace)
    return sharing.share_one(call.app, workspace, given["id"], force=given.get("force", False))


def _peers(call: ToolCall) -> str:
    return "\n".join(map(str, sharing.peers(call.app))) or "No project has shared a memory."


def _conflicts(call: ToolCall) -> str:
    found: list[Disagreement | Conflict] = [*open_disputes(call.app, call.workspace)]
    found += open_conflicts(stores_for(call.app, call.workspace))
    if call.arguments.get("json"):
        return json_lines(conflict.as_json for conflict in found[:_CONFLICTS_SHOWN]) or "[]"
    lines = [line for conflict in found[:_CONFLICTS_SHOWN] for line in conflict.lines]
    if more := found[_CONFLICTS_SHOWN:]:
        lines.append(f"{len(more):,} more follow once these are resolved.")
    return "\n".join(lines) or "No open conflicts."


def _resolve(call: ToolCall) -> str:
    stores, given = stores_for(call.app, call.workspace), call.arguments
    if isinstance(name := given["conflict_id"], str) and not re.fullmatch(r"[0-9]{1,30}", name):
        ruling = Ruling(name, given["keep"], agent=call.agent)
        return resolve_dispute(call.app, call.workspace, ruling)
    number = int(given["conflict_id"])
    return resolve(call.app, stores, number, given["keep"], forget=given.get("forget", False))


def _keeps_memories(call: ToolCall) -> bool:
    """A key that may remember was made for that. A captured error was nobody's choice."""
    app, workspace = call.app, call.workspace
    # A plugin with a part in this workspace's sleep, as that of facts, files what is remembered.
    if app.confined or (workspace and app.plugins.call(hippo_sleep_steps, app, workspace)):
        return True
    chosen = "SELECT 1 FROM memories WHERE source != 'capture' LIMIT 1"
    return any(store.sql(chosen) for store in stores_for(app, workspace))


def _typed(kind: str | list[str], description: str) -> dict[str, object]:
    return {"type": kind, "description": description}


TOOLS = (
    Tool(
        "remember",
        "Keep one lesson that stands alone: a cause, a trap or a preference. It fades unless used.",
        parameters(
            {"text": {"type": "string"}},
            error=_typed("boolean", "It is about a failure, so it lasts twice as long."),
            pin=_typed("boolean", "Never fades. Only if asked to."),
            tag=_typed("string", "Tags, with commas between."),
            confidence={
                "anyOf": [
                    {"type": "string", "enum": ["verified", "observed", "inferred"]},
                    {"type": "number", "minimum": 0, "maximum": 1},
                ]
            },
            kind=_typed("string", "observation, fact, decision, task, beat or question."),
            about={"type": "array", "items": _typed("string", "An entity that it concerns.")},
            secret=_typed("boolean", "It holds a password or ID number."),
            at=_typed("string", "When it happened, in ISO 8601, if not now."),
        ),
        _remember,
        reads_only=False,
        scope="remember",
        listed=_keeps_memories,
        main_arguments=("pin", "secret"),
    ),
    Tool(
        "outcome",
        "Say whether the memories that you last recalled helped. Those that help last longer.",
        parameters(
            {"good": _typed("boolean", "False if they misled you.")},
            id=_typed("string", "Judge only this memory."),
            session=_typed("string", "Your session's id, to judge what hippo handed you unasked."),
        ),
        _outcome,
        reads_only=False,
        scope="remember",
        local_arguments=("session",),
        listed=unlisted,
    ),
    Tool(
        "status",
        "Count the memories, those about to fade, and conflicts.",
        parameters(),
        _status,
        listed=unlisted,
    ),
    Tool(
        "share",
        "Copy a memory to the user's other projects. Only for lessons that hold everywhere.",
        parameters(
            {"id": _typed("string", "A memory's id, or `auto` for all that seem portable.")},
            force=_typed("boolean", "Share it despite a low transfer score."),
        ),
        _share,
        reads_only=False,
        listed=unlisted,
    ),
    Tool(
        "peers",
        "List the projects that have shared memories.",
        parameters(),
        _peers,
        scope="local",
        listed=unlisted,
    ),
    Tool(
        "conflicts",
        "List the contradicting memories and disputed facts that await a ruling.",
        parameters(json=_typed("boolean", "One JSON object a line.")),
        _conflicts,
        listed=unlisted,
    ),
    Tool(
        "resolve",
        "Settle a conflict once you have checked which memory is right. The other fades sooner. "
        "On a disputed fact this adds your claim, and a person rules.",
        parameters(
            {
                "conflict_id": _typed(["integer", "string"], "Its number or name in `conflicts`."),
                "keep": _typed(
                    "string", "The id of the memory, or number of the claim, that is right."
                ),
            },
            forget=_typed("boolean", "Erase the other memory for good."),
        ),
        _resolve,
        reads_only=False,
        listed=unlisted,
    ),
)
