"""The list of sessions, and the reader."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from hippo_core.app import Hippo
from hippo_core.errors import HippoError
from hippo_core.history import find_session
from hippo_core.hookspecs import hippo_digests
from hippo_core.letters import WORD, whole_words
from hippo_core.sessions import ShownDigest
from hippo_core.storage import Index, Session, Turn
from hippo_core.terms import forms, terms
from hippo_core.text import one_line
from hippo_core.word_forms import possible_forms
from hippo_web.handling import NotFoundError, Values, Visit, view
from hippo_web.session_days import active_on, parse_day

_SESSIONS, _TURNS = 50, 100
_SHOWN_CHARACTERS = 6000
_SPEAKERS = {"human": "Person", "agent": "Agent", "tool": "Tool", "system": "System"}


class Shown(NamedTuple):
    turn: Turn
    speaker: str
    summary: str | None
    """What stands for the turn while it is folded. None for what people and agents said."""
    parts: Sequence[tuple[str, bool]]
    cut: int
    """How many characters were left off."""


def title_of(session: Session) -> str:
    return one_line(session.title or session.task or session.id, 110)


def speaker(turn: Turn) -> str:
    if turn.is_prose:
        return _SPEAKERS[turn.origin]
    event = "call" if turn.role == "tool_use" else "error" if turn.failed else "output"
    return f"{turn.tool_name or 'Tool'} {event}"


def choices(known: Iterable[Session]) -> dict[str, Any]:
    """The options of the filters by agent and by project, as (value, label)."""
    pairs = {(session.agent, session.project) for session in known}
    names = {project: PurePath(project).name for _, project in pairs if project}
    taken = list(names.values())
    projects = [(p, name if name and taken.count(name) == 1 else p) for p, name in names.items()]
    return {
        "agents": sorted({(agent, agent) for agent, _ in pairs}),
        "projects": sorted(projects, key=lambda option: option[1].casefold()),
    }


@view("/sessions", "sessions.html")
def sessions(visit: Visit) -> Values:
    known, agent, project = visit.app.index.sessions(), visit.text("agent"), visit.text("project")
    day = parse_day(visit.text("day")) if visit.text("day") else None
    active = active_on(visit.app.index, known, day) if day else known
    chosen = [s for s in active if agent in ("", s.agent) and project in ("", s.project)]
    chosen.sort(key=lambda session: session.ended.timestamp() if session.ended else 0, reverse=True)
    paged = visit.paged(chosen, _SESSIONS)
    return {"sessions": paged, "day": day, "title_of": title_of, **choices(known)}


@view("/sessions/{id:path}", "session.html")
def reader(visit: Visit) -> Values:
    index = visit.app.index
    session = _session(index, visit.text("id"))
    wanted = visit.number("turn") if visit.text("turn").strip() else None
    if wanted is not None and wanted >= session.turns:
        visit.app.warn(f"this session has no turn {wanted:,}, so its end is shown")
    # `page` wins, so that the pager leads away from the turn that the reader opened at.
    paged = visit.paged(range(session.turns), _TURNS, default=(wanted or 0) // _TURNS + 1)
    start = (paged.number - 1) * _TURNS
    sought = visit.text("q")
    turns = [
        _shown(turn, sought if turn.ordinal == wanted else None)
        for turn in index.turns(session.id, start, start + _TURNS)
    ]
    title = title_of(session)
    values = {"session": session, "title": title, "paged": paged, "turns": turns, "wanted": wanted}
    digests = visit.app.plugins.call(hippo_digests, visit.app, session)
    return {**values, "digests": digests, "notes": _notes_here(visit.app, session, digests)}


def _notes_here(app: Hippo, session: Session, digests: Sequence[ShownDigest]) -> set[str]:
    """Those of the digests' notes that this dashboard has a page for."""
    named = {path for digest in digests for lesson in digest.lessons for path in lesson.notes}
    with app.as_warning():
        if named and (here := app.workspace) and app.project(here.root) == session.project:
            return {path for path in named if here.is_note(path) and here.holds(path)}
    return set()


def _session(index: Index, id: str) -> Session:
    try:
        return find_session(index, id)
    except HippoError as error:
        raise NotFoundError(str(error)) from None


def _shown(turn: Turn, sought: str | None) -> Shown:
    """With `sought`, it is the turn that was asked for: whole, and with those words marked."""
    text = turn.text[:_SHOWN_CHARACTERS] if sought is None else turn.text
    parts = [(text, False)]
    if sought:
        pieces = re.split(f"({WORD})", text)
        asked = set(terms(sought))
        held = set(forms(text)) & set().union(*map(possible_forms, whole_words(sought)))
        matching = {
            piece
            for piece in set(pieces)
            if not asked.isdisjoint(terms(piece)) or (held and held & possible_forms(piece))
        }
        parts = [(piece, piece in matching) for piece in pieces]
    folded = not turn.is_prose or turn.origin == "system"
    summary = one_line(text[:400], 140) if folded else None
    return Shown(turn, speaker(turn), summary, parts, len(turn.text) - len(text))
