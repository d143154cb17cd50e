"""Builds a pass's prompt."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import Any, NamedTuple

from hippo_core.clock import format_time
from hippo_core.gate import Ledger
from hippo_core.models import Request
from hippo_core.notes import Note
from hippo_core.prompting import json_lines, untrusted
from hippo_core.redaction import redact
from hippo_core.storage import Turn
from hippo_core.text import clip, count
from hippo_dream import selection
from hippo_dream.passes import PLACEHOLDER, Pass
from hippo_dream.planning import HANDOFF_CHARACTERS, Task
from hippo_dream.reply import REPLY_SCHEMA, reply_format
from hippo_dream.shipped import persona
from hippo_dream.state import DreamState
from hippo_dream.window import SessionSoFar, Window
from hippo_recall.search.query import key_terms

_NOTES_SHARE = 0.5
_REVERTS_SHOWN = 20


class Prompt(NamedTuple):
    request: Request
    omissions: list[str]


class _ShownNote(NamedTuple):
    text: str
    is_whole: bool


def build_prompt(
    window: Window, state: DreamState, ledger: Ledger, task: Task, notes: Sequence[Note]
) -> Prompt | None:
    """None where there is nothing to ask."""
    pass_, claims = task.pass_, selection.claim_terms(notes)
    by_session = {
        session: window.new_turns(session, task.seen(state, session)) for session in task.sessions
    }
    turns = [turn for own in by_session.values() for turn in own]
    handoffs = [
        s.record.handoff for s in task.sessions if s.record.handoff and not s.record.derived
    ]
    if not turns and not (handoffs and "sessions" in pass_.reads):
        return None
    if pass_.name == "verify":
        turns += selection.project_turns(window, claims) if claims else []
        declared = set(key_terms("\n".join(handoffs))).intersection(claims)
        if not declared and not any(selection.bears_on(claims, turn) for turn in turns):
            return None
    share = int(pass_.input_budget_bytes * _NOTES_SHARE / len(notes))
    said = "\n".join(turn.text for turn in turns if turn.is_prose)
    shown = {note.path: _note(note, share, said) for note in notes}
    omissions = [f"parts of {path}" for path, note in shown.items() if not note.is_whole]
    inputs = {
        "sessions": json_lines(_sessions(by_session)),
        "notes": "\n\n".join(note.text for note in shown.values()),
        "human_confirmed": json_lines(_reverts(ledger, notes)),
    }
    inputs = {name: text for name, text in inputs.items() if name in pass_.reads}
    if "turns" in pass_.reads:
        room = pass_.input_budget_bytes - sum(len(text.encode()) for text in inputs.values())
        chosen = selection.select_turns(turns, claims, max(room, pass_.input_budget_bytes // 4))
        inputs["turns"] = chosen.text
        if chosen.left_out:
            omissions.append(f"{chosen.left_out:,} of {count(len(turns), 'turn')}")
    request = Request(persona("proposer.md"), _fill(pass_, inputs, window), REPLY_SCHEMA)
    return Prompt(request, omissions)


def _fill(pass_: Pass, inputs: dict[str, str], window: Window) -> str:
    blocks = {name: untrusted(name, text) for name, text in inputs.items()}
    # One sweep, so that a placeholder inside the data stays text.
    body = PLACEHOLDER.sub(lambda found: f"\n{blocks[found[1]]}\n", pass_.prompt).strip()
    return (
        f"This is the pass `{pass_.name}`. Today is {window.span.until.astimezone():%Y-%m-%d}.\n\n"
        f"{body}\n\n{reply_format(pass_)}\n"
    )


def _sessions(by_session: dict[SessionSoFar, list[Turn]]) -> Iterator[dict[str, Any]]:
    told: dict[tuple[str | None, str | None], str] = {}
    for session, turns in by_session.items():
        record = session.record
        first = told.setdefault((record.task, record.handoff), record.id)
        story = {
            "task": record.task,
            "handoff": record.handoff and clip(record.handoff, HANDOFF_CHARACTERS),
        }
        yield {
            "id": record.id,
            "agent": record.tool,
            "teammate": record.owner
            if session.is_teammates
            else session.indexed and session.indexed.owner,
            "started": record.started and format_time(record.started.replace(microsecond=0)),
            "ended": format_time(session.last_active.replace(microsecond=0)),
            "notes_touched": list(record.notes_touched),
            **(story if first == record.id else {"task_and_handoff_as_in": first}),
            "last_ordinal": turns[-1].ordinal if turns else None,
        }


def _note(note: Note, budget: int, said: str) -> _ShownNote:
    text: str = redact(note.text).replace("\r\n", "\n").strip()
    is_whole = len(text.encode()) <= budget
    if not is_whole:
        text = _relevant_paragraphs(text, budget, set(key_terms(said)))
    return _ShownNote(f"path: {note.path}\ntext:\n{text}", is_whole)


def _relevant_paragraphs(text: str, budget: int, topics: set[str]) -> str:
    width = max(budget // 16, 40)
    pieces = [
        piece
        for paragraph in text.split("\n\n")
        for line in (paragraph.split("\n") if len(paragraph) > budget // 4 else [paragraph])
        for piece in (wrap(line, width) if len(line.encode()) > budget // 2 else [line])
    ]
    # The opening says what the note is for, and an append must fit its end.
    ends = (0, 1, len(pieces) - 1)
    ranked = sorted(
        range(len(pieces)),
        key=lambda at: (at not in ends, -len(topics.intersection(key_terms(pieces[at])))),
    )
    kept = set()
    for at in ranked:
        if (size := len(pieces[at].encode()) + 10) <= budget:
            kept.add(at)
            budget -= size
    shown = (
        pieces[at] if at in kept else "[…]" for at in range(len(pieces)) if {at, at - 1} & kept
    )
    return "\n\n".join(shown)


def _reverts(ledger: Ledger, notes: Sequence[Note]) -> Iterator[dict[str, Any]]:
    for note in notes:
        for proposal in ledger.reverted(note.path)[-_REVERTS_SHOWN:]:
            restored, removed = (clip(text, 600) or None for text in (proposal.old, proposal.new))
            yield {
                "note": note.path,
                "restored_by_a_person": restored,
                "removed_by_a_person": removed,
            }
