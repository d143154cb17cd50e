"""The tools that every agent gets. They keep to the agent's own project unless asked."""

from hippo_core import clock
from hippo_core.errors import HippoError
from hippo_core.history import find_session, turns_near
from hippo_core.notes import require_note_or_document
from hippo_core.recallable import Asking
from hippo_core.redaction import redact
from hippo_core.stale_marks import StaleMarks
from hippo_core.storage import Scope
from hippo_core.text import CHARACTERS_PER_TOKEN, clip, count
from hippo_core.tools import Tool, ToolCall, parameters
from hippo_recall import recall as search
from hippo_recall.context.fitting import fit_most
from hippo_recall.context.matches import asking_for_context, foremost_parts, matching_parts
from hippo_recall.context.opening import opening_parts
from hippo_recall.grouping import as_text
from hippo_recall.sessions.declaring import end_session
from hippo_recall.settings import ContextSettings

_TOKENS, _READING_TOKENS = 1500, 3000


def _recall(call: ToolCall) -> str:
    given = call.arguments
    scope = Scope(
        project=None if given.get("all_projects") else call.project,
        agent=given.get("agent"),
        since=clock.parse_since(given["since"]) if given.get("since") else None,
    )
    kinds, limit = given.get("kinds", ()), int(given.get("limit", 8))
    asking = Asking(call.workspace, scope, call.session)
    results = search.recall(call.app, given["query"], asking, kinds=kinds, limit=limit)
    shown = as_text(call.app, asking, results, given.get("budget", _TOKENS))
    has_others = bool(scope.project) and not call.app.confined
    elsewhere = " in this project; all_projects searches the others" if has_others else ""
    return shown or f"No match{elsewhere}."


def _context(call: ToolCall) -> str:
    app, workspace, given = call.app, call.workspace, call.arguments
    opening = opening_parts(app, workspace, "") if workspace else []
    parts = [part for part in opening if part.kind != "session"]
    asking, task = asking_for_context(app, workspace, call.cwd, call.session), given.get("task")
    parts += matching_parts(app, asking, task) if task else foremost_parts(app, asking)
    usual = ContextSettings.of(workspace).context_tokens if workspace else _TOKENS
    context = fit_most(parts, given.get("budget", usual))
    context.record(app, call.session, "tool")
    context.delivered(app, asking)
    return context.text or "Nothing clearly matches this task."


def _read_note(call: ToolCall) -> str:
    note = require_note_or_document(call.app, call.require_workspace(), call.arguments["note"])
    text, start = redact(note.text).replace("\r\n", "\n"), int(call.arguments.get("offset", 0))
    room = int(call.arguments.get("budget", _READING_TOKENS)) * CHARACTERS_PER_TOKEN
    marks = StaleMarks(call.app, call.workspace, [note])
    stale = marks.line(note.path, text[start : start + room], room // 3)
    end = start + max(room - len(stale), room // 4)
    more = f"\n(It goes on: read again with offset {end}.)" if end < len(text) else ""
    return f"note {note.path}\n{stale}{text[start:end].strip()}{more}"


def _read_turns(call: ToolCall) -> str:
    given, index = call.arguments, call.app.index
    session = find_session(index, given["session"])
    if session.project != call.project and not given.get("all_projects"):
        raise HippoError("that session is another project's; set all_projects to read it")
    middle, reach = int(given.get("around", 0)), int(given.get("reach", 4))
    turns = turns_near(index, session.id, middle, reach)
    shown = [turn for turn in turns if turn.origin != "system"]
    # The turn that was asked about gets as much room as all the others.
    half = int(given.get("budget", _READING_TOKENS)) * CHARACTERS_PER_TOKEN // 2
    lines = [f"session {session.id} ({session.agent}, {count(session.turns, 'turn')})"]
    for turn in shown:
        facts = (
            turn.origin,
            not turn.is_prose and turn.role,
            turn.tool_name,
            turn.failed and "failed",
        )
        text = clip(
            turn.text, half if turn.ordinal == middle else max(half // len(shown) - 100, 20)
        )
        speaker = " ".join(fact for fact in facts if fact)
        lines.append(f"[{turn.ordinal}] {clock.local_time(turn.ts)} {speaker}: {text}")
    return "\n".join(lines)


def _end_session(call: ToolCall) -> str:
    given = call.arguments
    record = end_session(
        call.app,
        call.require_workspace(),
        given.get("session") or clock.new_id(),
        notes=given.get("notes", ()),
        handoff=given["handoff"],
    )
    notes = ", ".join(dict.fromkeys((*record.notes_touched, *record.notes_cited))) or "no note"
    return f"Ended session {record.id}. It points at {notes}."


def _text(description: str) -> dict[str, object]:
    return {"type": "string", "description": description}


def _number(least: int, most: int, description: str) -> dict[str, object]:
    return {"type": "integer", "minimum": least, "maximum": most, "description": description}


_BUDGET = _number(50, 8000, "The most tokens to return.")
_EVERYWHERE = {"type": "boolean", "description": "Look beyond this project. Only when asked to."}

TOOLS = (
    Tool(
        "recall",
        "Search what people and coding agents did, said and noted in this project. Call it before "
        "you investigate an error, make a decision that may have been made before, or ask the "
        "user something that they may have answered.",
        parameters(
            {"query": _text('Words, an identifier or an error. A "quoted phrase" matches whole.')},
            kinds={
                "type": "array",
                "items": _text("turns, notes, documents, or a plugin's records such as memories."),
            },
            since=_text("A date, or a span such as 3d."),
            agent=_text("Only this agent's sessions, such as codex."),
            all_projects=_EVERYWHERE,
            limit=_number(1, 50, "The most hits. Default: 8."),
            budget=_BUDGET,
        ),
        _recall,
        local_arguments=("all_projects",),
    ),
    Tool(
        "context",
        "Get the team's standing notes and whatever clearly matches a task. Call it when you "
        "start on a task that hippo has not already briefed you on.",
        parameters(task=_text("What you are about to do, in a sentence."), budget=_BUDGET),
        _context,
    ),
    Tool(
        "read_note",
        "Read one of the team's notes or documents.",
        parameters(
            {"note": _text("Its path, or the name that a [[link]] uses.")},
            offset=_number(0, 2**31, "The character to start at."),
            budget=_BUDGET,
        ),
        _read_note,
    ),
    Tool(
        "read_turns",
        "Read the turns around a hit, to see what led to it and whether it held.",
        parameters(
            {"session": _text("The hit's session id, or its start.")},
            around=_number(0, 2**31, "The hit's turn number."),
            reach=_number(0, 20, "Turns on either side. Default: 4."),
            all_projects=_EVERYWHERE,
            budget=_BUDGET,
        ),
        _read_turns,
        local_arguments=("all_projects",),
    ),
    Tool(
        "end_session",
        "When the work is done, leave what the next session should know.",
        parameters(
            {"handoff": _text("What was decided or learned, with [[links]] to its notes.")},
            session=_text("The id that hippo gave you when the session started, if it did."),
            notes={"type": "array", "items": _text("The path of a note that you changed.")},
        ),
        _end_session,
        reads_only=False,
        scope="remember",
        # With it, a key could rewrite the handoff of a person's session.
        local_arguments=("session",),
    ),
)
