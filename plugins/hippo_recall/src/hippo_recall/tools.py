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
from hippo_recall.context.matches import foremost_parts, matching_parts
from hippo_recall.context.opening import start_parts
from hippo_recall.context.situation import Situation
from hippo_recall.grouping import as_text
from hippo_recall.history_tools import file_history, read_handoff
from hippo_recall.sessions.declaring import end_session
from hippo_recall.settings import ContextSettings
from hippo_recall.trail.updating import begin_trail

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
    situation, task = Situation(app, workspace, call.cwd, call.session), given.get("task")
    begin_trail(app, situation.project)
    parts = [part for part in start_parts(situation) if part.kind != "session"] if workspace else []
    parts += matching_parts(situation, task) if task else foremost_parts(situation)
    usual = ContextSettings.of(workspace).context_tokens if workspace else _TOKENS
    context = fit_most(situation.given.without_repeats(parts), given.get("budget", usual))
    context.record(app, call.session, "tool")
    context.delivered(situation.offered)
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
        call.cwd,
        notes=given.get("notes", ()),
        handoff=given["handoff"],
    )
    notes = ", ".join(dict.fromkeys((*record.notes_touched, *record.notes_cited))) or "no note"
    return f"Ended session {record.id}. It points at {notes}."


def _has_workspace(call: ToolCall) -> bool:
    return call.workspace is not None


def _has_notes(call: ToolCall) -> bool:
    workspace = call.workspace
    return bool(workspace and (workspace.note_paths() or next(workspace.documents(), None)))


def _text(description: str = "") -> dict[str, object]:
    return {"type": "string"} | ({"description": description} if description else {})


def _number(least: int, most: int, description: str = "") -> dict[str, object]:
    return _text(description) | {"type": "integer", "minimum": least, "maximum": most}


_BUDGET = _number(50, 8000, "The most tokens to return.")
_EVERYWHERE = {"type": "boolean", "description": "Only if asked to."}

TOOLS = (
    Tool(
        "recall",
        "Search this project's past sessions and notes by a few distinctive words. Use before you "
        "debug an error, redo a decision, or ask what the user may have answered.",
        parameters(
            {"query": _text()},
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
        main_arguments=("all_projects",),
    ),
    Tool(
        "file_history",
        "Which sessions changed a file or wrote a line, on what request, why, and the commit. Use "
        "before you undo code that looks odd.",
        parameters(
            {"file": _text()},
            line=_number(1, 2**31),
            limit=_number(1, 50, "The most sessions. Default: 5."),
            budget=_BUDGET,
        ),
        file_history,
        # With it, a key could probe files that it cannot read.
        local_arguments=("line",),
        main_arguments=("line",),
    ),
    Tool(
        "read_handoff",
        "Where a session left off: its handoff, open items and lessons. With no id, the latest. "
        "Use to continue earlier work.",
        parameters(session=_text(), all_projects=_EVERYWHERE, budget=_BUDGET),
        read_handoff,
        local_arguments=("all_projects",),
        main_arguments=("session",),
    ),
    Tool(
        "context",
        "Get the notes and lessons that bear on a task. Use if hippo gave you none.",
        parameters(task=_text(), budget=_BUDGET),
        _context,
        listed=_has_workspace,
        main_arguments=("task",),
    ),
    Tool(
        "read_note",
        "Read a note by its path or name.",
        parameters(
            {"note": _text()},
            offset=_number(0, 2**31, "The character to start at."),
            budget=_BUDGET,
        ),
        _read_note,
        listed=_has_notes,
        main_arguments=(),
    ),
    Tool(
        "read_turns",
        "Read a session around a hit's turn number, to see what led to it.",
        parameters(
            {"session": _text()},
            around=_number(0, 2**31),
            reach=_number(0, 20, "Turns on either side. Default: 4."),
            all_projects=_EVERYWHERE,
            budget=_BUDGET,
        ),
        _read_turns,
        local_arguments=("all_projects",),
        main_arguments=("around",),
    ),
    Tool(
        "end_session",
        "When you finish or stop, hand the next session what was decided and what is open.",
        parameters(
            {"handoff": _text()},
            session=_text("Yours, if hippo gave it."),
            notes={"type": "array", "items": _text("The path of a note that you changed.")},
        ),
        _end_session,
        reads_only=False,
        scope="remember",
        # With it, a key could rewrite the handoff of a person's session.
        local_arguments=("session",),
        listed=_has_workspace,
        main_arguments=("session",),
    ),
)
